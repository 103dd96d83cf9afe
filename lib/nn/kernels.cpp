#include "nn/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include "nn/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::nn::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

HWY_INLINE Vector clamped(Vector x, float limit) {
  return hn::Min(hn::Max(x, hn::Set(kTag, -limit)), hn::Set(kTag, limit));
}

HWY_INLINE Vector clamped_exp(Vector x) { return hn::Exp(kTag, clamped(x, kLargestExponent)); }

// Lambert's continued fraction, cut after the term 17 and used up to where it is nearest to 1. It is
// within 7e-6, at a third of the cost of an exponential.
HWY_INLINE Vector tanh(Vector wide) {
  const Vector x = clamped(wide, 6.3F);
  const Vector square = hn::Mul(x, x);
  const auto polynomial = [&](float a, float b, float c, float d) {
    const Vector high =
        hn::MulAdd(hn::MulAdd(hn::Set(kTag, a), square, hn::Set(kTag, b)), square, hn::Set(kTag, c));
    return hn::MulAdd(hn::MulAdd(high, square, hn::Set(kTag, d)), square, hn::Set(kTag, 34459425.0F));
  };
  return hn::Div(hn::Mul(x, polynomial(1, 990, 135135, 4729725)), polynomial(45, 13860, 945945, 16216200));
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector half = hn::Set(kTag, 0.5F);
  return hn::MulAdd(half, tanh(hn::Mul(half, x)), half);
}

template <Unary kFunction>
void map(Matrix x, Matrix y) {
  for (size_t i = 0; i < x.rows * x.columns; i += kLanes) {
    const Vector value = hn::LoadU(kTag, x.data + i);
    Vector result = hn::Max(value, hn::Zero(kTag));
    if constexpr (kFunction == Unary::kLeakyRelu)
      result = hn::Max(value, hn::Mul(value, hn::Set(kTag, kLeakySlope)));
    if constexpr (kFunction == Unary::kExp) result = clamped_exp(value);
    hn::StoreU(result, kTag, y.data + i);
  }
}

void unary(Unary function, Matrix x, Matrix y) {
  switch (function) {
    case Unary::kRelu:
      return map<Unary::kRelu>(x, y);
    case Unary::kLeakyRelu:
      return map<Unary::kLeakyRelu>(x, y);
    case Unary::kExp:
      return map<Unary::kExp>(x, y);
  }
}

// In two passes, each of whose steps are independent. `y` holds the candidate's argument between them.
void gru(Matrix from_input, Matrix from_state, Matrix state, Matrix y) {
  const size_t width = state.columns;
  const auto for_each_vector = [&](const auto& result) {
    for (size_t row = 0; row < state.rows; ++row) {
      for (size_t i = row * width; i < (row + 1) * width; i += kLanes) {
        const size_t gates = i + 2 * row * width;
        hn::StoreU(result(from_input.data + gates, from_state.data + gates, i), kTag, y.data + i);
      }
    }
  };
  for_each_vector([&](const float* x, const float* h, size_t /*i*/) {
    const Vector reset = sigmoid(hn::Add(hn::LoadU(kTag, x), hn::LoadU(kTag, h)));
    return hn::MulAdd(reset, hn::LoadU(kTag, h + 2 * width), hn::LoadU(kTag, x + 2 * width));
  });
  for_each_vector([&](const float* x, const float* h, size_t i) {
    const Vector update = sigmoid(hn::Add(hn::LoadU(kTag, x + width), hn::LoadU(kTag, h + width)));
    const Vector candidate = tanh(hn::LoadU(kTag, y.data + i));
    return hn::MulAdd(update, hn::Sub(hn::LoadU(kTag, state.data + i), candidate), candidate);
  });
}

// `totals` is scratch space.
void weighted_mean(Matrix x, Matrix weights, CpuOps::Index group, Matrix totals, Matrix y) {
  std::fill_n(totals.data, y.rows, 0.0F);
  std::fill_n(y.data, y.rows * y.columns, 0.0F);
  for (size_t i = 0; i < group.size(); ++i) totals.data[group[i]] += weights.data[i];
  for (size_t i = 0; i < group.size(); ++i) {
    const Vector share = hn::Set(kTag, weights.data[i] / totals.data[group[i]]);
    float* mean = y.row(group[i]).data();
    for (size_t column = 0; column < x.columns; column += kLanes)
      hn::StoreU(hn::MulAdd(share, hn::LoadU(kTag, &x.row(i)[column]), hn::LoadU(kTag, mean + column)), kTag,
                 mean + column);
  }
}

HWY_INLINE std::span<const int32_t> linked(const Links& links, size_t row) {
  const auto items = std::span(links.items).subspan(row * links.count, links.count);
  return {items.begin(), std::ranges::find(items, -1)};
}

// `scores` is scratch space, for one row.
void attend(Matrix queries, Matrix keys_and_values, Matrix slopes, const Links& links, Matrix scores,
            Matrix y) {
  const size_t width = queries.columns;
  const float scale = 1 / std::sqrt(static_cast<float>(kHeadWidth));
  for (size_t row = 0; row < queries.rows; ++row) {
    const std::span<const int32_t> items = linked(links, row);
    scores.columns = items.size();
    for (size_t first = 0; first < width; first += kHeadWidth) {
      const float slope = slopes.row(row)[first / kHeadWidth];
      float largest = -std::numeric_limits<float>::infinity();
      for (size_t i = 0; i < items.size(); ++i) {
        scores.data[i] =
            scale * dot(&queries.row(row)[first], &keys_and_values.row(items[i])[first], kHeadWidth) -
            slope * links.distances[row * links.count + i];
        largest = std::max(largest, scores.data[i]);
      }
      for (size_t i = 0; i < items.size(); i += kLanes)
        hn::StoreU(clamped_exp(hn::Sub(hn::LoadU(kTag, scores.data + i), hn::Set(kTag, largest))), kTag,
                   scores.data + i);
      const float total = std::max(1.0F, std::accumulate(scores.data, scores.data + items.size(), 0.0F));
      for (size_t column = first; column < first + kHeadWidth; column += kLanes) {
        Vector sum = hn::Zero(kTag);
        for (size_t i = 0; i < items.size(); ++i)
          sum = hn::MulAdd(hn::Set(kTag, scores.data[i]),
                           hn::LoadU(kTag, &keys_and_values.row(items[i])[width + column]), sum);
        hn::StoreU(hn::Div(sum, hn::Set(kTag, total)), kTag, &y.row(row)[column]);
      }
    }
  }
}

void point(Matrix queries, Matrix keys, Matrix slopes, const Links& links, Matrix y) {
  const size_t size = y.rows * y.columns;
  std::fill_n(y.data, size, 0.0F);
  for (size_t row = 0; row < queries.rows; ++row) {
    float* score = y.row(row).data();
    for (const int32_t item : linked(links, row))
      *score++ = dot(queries.row(row).data(), keys.row(item).data(), keys.columns);
  }
  const Vector scale = hn::Set(kTag, 1 / std::sqrt(static_cast<float>(keys.columns)));
  for (size_t i = 0; i < size; i += kLanes)
    hn::StoreU(hn::Mul(hn::Set(kTag, kLargestScore), tanh(hn::Mul(scale, hn::LoadU(kTag, y.data + i)))), kTag,
               y.data + i);
  for (size_t row = 0; row < y.rows; ++row) {
    for (size_t i = row * y.columns; i < (row + 1) * y.columns; ++i)
      y.data[i] -= slopes.data[row] * links.distances[i];
  }
}

// Four vectors at a time, so that their sums overlap.
void sum_rows(const float* x, size_t columns, CpuOps::Index rows, float* HWY_RESTRICT sum) {
  size_t i = 0;
  for (; i + 4 * kLanes <= columns; i += 4 * kLanes) {
    Vector a = hn::Zero(kTag);
    Vector b = a;
    Vector c = a;
    Vector d = a;
    for (const int32_t row : rows) {
      const float* values = x + row * columns + i;
      a = hn::Add(a, hn::LoadU(kTag, values));
      b = hn::Add(b, hn::LoadU(kTag, values + kLanes));
      c = hn::Add(c, hn::LoadU(kTag, values + 2 * kLanes));
      d = hn::Add(d, hn::LoadU(kTag, values + 3 * kLanes));
    }
    hn::StoreU(a, kTag, sum + i);
    hn::StoreU(b, kTag, sum + i + kLanes);
    hn::StoreU(c, kTag, sum + i + 2 * kLanes);
    hn::StoreU(d, kTag, sum + i + 3 * kLanes);
  }
  for (; i < columns; i += kLanes) {
    Vector total = hn::Zero(kTag);
    for (const int32_t row : rows) total = hn::Add(total, hn::LoadU(kTag, x + row * columns + i));
    hn::StoreU(total, kTag, sum + i);
  }
}

Kernels target_kernels() {
  return {linear, convolve, add_convolution_gradient, attend_to_all, unary, gru, weighted_mean, attend,
          point,  sum_rows};
}

}  // namespace
}  // namespace coppice::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::nn {

HWY_EXPORT(target_kernels);

const Kernels& kernels() {
  static const Kernels best = HWY_DYNAMIC_DISPATCH(target_kernels)();
  return best;
}

}  // namespace coppice::nn
#endif
