#include "nn/kernels.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::nn::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kGroup>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
constexpr size_t kVectors = kGroup / kLanes;
// Enough independent sums to hide the latency of a multiply-add, and few enough to stay in registers.
constexpr size_t kTileRows = kVectors == 1 ? 8 : 6;

// kRows rows by one group of columns.
template <size_t kRows>
HWY_INLINE void tile(const float* x, size_t inputs, const float* weights, const float* bias, float* y,
                     size_t outputs) {
  std::array<std::array<Vector, kVectors>, kRows> sums;
  for (size_t r = 0; r < kRows; ++r) {
    for (size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::LoadU(kTag, bias + v * kLanes);
  }
  for (size_t i = 0; i < inputs; ++i, weights += kGroup) {
    for (size_t r = 0; r < kRows; ++r) {
      const Vector input = hn::Set(kTag, x[r * inputs + i]);
      for (size_t v = 0; v < kVectors; ++v) {
        sums[r][v] = hn::MulAdd(input, hn::LoadU(kTag, weights + v * kLanes), sums[r][v]);
      }
    }
  }
  for (size_t r = 0; r < kRows; ++r) {
    for (size_t v = 0; v < kVectors; ++v) hn::StoreU(sums[r][v], kTag, y + r * outputs + v * kLanes);
  }
}

// All rows from `row` on, in tiles of kRows and then one smaller tile.
template <size_t kRows>
void tiles(const PackedLinear& layer, Matrix x, Matrix y, size_t row) {
  for (; row + kRows <= x.rows; row += kRows) {
    for (size_t column = 0; column + kGroup <= y.columns; column += kGroup) {
      tile<kRows>(x.row(row).data(), x.columns, &layer.weights[column * x.columns], &layer.bias[column],
                  y.row(row).data() + column, y.columns);
    }
  }
  if constexpr (kRows > 1) {
    if (row < x.rows) tiles<kRows - 1>(layer, x, y, row);
  }
}

void linear(const PackedLinear& layer, Matrix x, Matrix y) {
  tiles<kTileRows>(layer, x, y, 0);
  // Narrow outputs follow hidden layers, so their inputs are whole vectors.
  for (size_t column = y.columns / kGroup * kGroup; column < y.columns; ++column) {
    const float* weights = &layer.weights[column * x.columns];
    for (size_t row = 0; row < x.rows; ++row) {
      Vector sum = hn::Zero(kTag);
      for (size_t i = 0; i < x.columns; i += kLanes) {
        sum = hn::MulAdd(hn::LoadU(kTag, x.row(row).data() + i), hn::LoadU(kTag, weights + i), sum);
      }
      y.row(row)[column] = layer.bias[column] + hn::GetLane(hn::SumOfLanes(kTag, sum));
    }
  }
}

HWY_INLINE Vector clamped_exp(Vector x) {
  return hn::Exp(kTag,
                 hn::Min(hn::Max(x, hn::Set(kTag, -kLargestExponent)), hn::Set(kTag, kLargestExponent)));
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector one = hn::Set(kTag, 1);
  return hn::Div(one, hn::Add(one, clamped_exp(hn::Neg(x))));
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

void gru(Matrix from_input, Matrix from_state, Matrix state, Matrix y) {
  const size_t width = state.columns;
  const Vector two = hn::Set(kTag, 2);
  for (size_t row = 0; row < state.rows; ++row) {
    for (size_t i = 0; i < width; i += kLanes) {
      const float* x = from_input.row(row).data() + i;
      const float* h = from_state.row(row).data() + i;
      const Vector reset = sigmoid(hn::Add(hn::LoadU(kTag, x), hn::LoadU(kTag, h)));
      const Vector update = sigmoid(hn::Add(hn::LoadU(kTag, x + width), hn::LoadU(kTag, h + width)));
      const Vector sum = hn::MulAdd(reset, hn::LoadU(kTag, h + 2 * width), hn::LoadU(kTag, x + 2 * width));
      const Vector candidate = hn::MulSub(two, sigmoid(hn::Mul(two, sum)), hn::Set(kTag, 1));  // tanh
      const Vector old = hn::LoadU(kTag, state.row(row).data() + i);
      hn::StoreU(hn::MulAdd(update, hn::Sub(old, candidate), candidate), kTag, y.row(row).data() + i);
    }
  }
}

Kernels target_kernels() { return {linear, unary, gru}; }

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
