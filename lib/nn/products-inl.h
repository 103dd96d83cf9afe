// The kernels that are matrix products: dense layers, convolutions and attention. kernels.cpp includes this
// once for each instruction set.
#if defined(COPPICE_NN_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COPPICE_NN_PRODUCTS_INL_H
#undef COPPICE_NN_PRODUCTS_INL_H
#else
#define COPPICE_NN_PRODUCTS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "nn/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::nn::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kGroup>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag kTag;
inline constexpr size_t kLanes = hn::MaxLanes(kTag);
inline constexpr size_t kVectors = kGroup / kLanes;
// Enough independent sums to hide the latency of a multiply-add, and few enough to stay in registers.
inline constexpr size_t kTileRows = kVectors == 1 ? 8 : 6;

// Rows at even steps. A step of 0 repeats one row.
struct EvenRows {
  const float* first;
  size_t step;
  HWY_INLINE float* operator[](size_t row) const { return const_cast<float*>(first) + row * step; }
};

struct ListedRows {
  EvenRows all;
  const int32_t* list;
  HWY_INLINE float* operator[](size_t row) const { return all[list[row]]; }
};

// y = max(floor, start + x W), where W is packed in groups of columns.
template <class Rows>
struct Product {
  Rows x;
  Rows start;
  Rows y;
  size_t rows;
  size_t inputs;
  size_t outputs;  // only whole groups are computed
  const float* weights;
  size_t weights_per_column;
  float floor;
};

// kRows rows by one group of columns, kept in registers.
template <size_t kRows>
struct Tile {
  template <class Rows>
  HWY_INLINE void load(const Rows& rows, size_t row, size_t column) {
    for (size_t r = 0; r < kRows; ++r) {
      for (size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::LoadU(kTag, rows[row + r] + column + v * kLanes);
    }
  }
  HWY_INLINE void add(size_t r, float factor, const float* group) {
    for (size_t v = 0; v < kVectors; ++v)
      sums[r][v] = hn::MulAdd(hn::Set(kTag, factor), hn::LoadU(kTag, group + v * kLanes), sums[r][v]);
  }
  template <class Rows>
  HWY_INLINE void store(const Rows& rows, size_t row, size_t column, float floor) const {
    for (size_t r = 0; r < kRows; ++r) {
      for (size_t v = 0; v < kVectors; ++v)
        hn::StoreU(hn::Max(hn::Set(kTag, floor), sums[r][v]), kTag, rows[row + r] + column + v * kLanes);
    }
  }

  std::array<std::array<Vector, kVectors>, kRows> sums;
};

// All rows from `row` on, in tiles of kRows and then one smaller tile.
template <size_t kRows = kTileRows, class Rows>
void multiply(const Product<Rows> p, size_t row = 0) {
  for (; row + kRows <= p.rows; row += kRows) {
    std::array<const float*, kRows> x{};
    for (size_t r = 0; r < kRows; ++r) x[r] = p.x[row + r];
    for (size_t column = 0; column + kGroup <= p.outputs; column += kGroup) {
      Tile<kRows> tile;
      tile.load(p.start, row, column);
      const float* weights = p.weights + column * p.weights_per_column;
#pragma GCC unroll 2
      for (size_t i = 0; i < p.inputs; ++i, weights += kGroup) {
        for (size_t r = 0; r < kRows; ++r) tile.add(r, x[r][i], weights);
      }
      tile.store(p.y, row, column, p.floor);
    }
  }
  if constexpr (kRows > 1) {
    if (row < p.rows) multiply<kRows - 1>(p, row);
  }
}

// The size is a whole number of vectors.
HWY_INLINE float dot(const float* a, const float* b, size_t size) {
  Vector sum = hn::Zero(kTag);
  for (size_t i = 0; i < size; i += kLanes)
    sum = hn::MulAdd(hn::LoadU(kTag, a + i), hn::LoadU(kTag, b + i), sum);
  return hn::GetLane(hn::SumOfLanes(kTag, sum));
}

// Large layers go in blocks of weights that stay in the second-level cache while every row passes.
inline void linear(const PackedLinear& layer, Matrix x, Matrix y, float floor) {
  constexpr size_t kBlockInputs = 512;
  constexpr size_t kBlockOutputs = 128;
  for (size_t input = 0; input < x.columns; input += kBlockInputs) {
    const size_t inputs = std::min(kBlockInputs, x.columns - input);
    for (size_t column = 0; column + kGroup <= y.columns; column += kBlockOutputs) {
      const EvenRows sums{y.data + column, y.columns};
      multiply(Product<EvenRows>{{x.data + input, x.columns},
                                 input == 0 ? EvenRows{&layer.bias[column], 0} : sums,
                                 sums,
                                 x.rows,
                                 inputs,
                                 std::min(kBlockOutputs, y.columns - column),
                                 &layer.weights[column * x.columns + input * kGroup],
                                 x.columns,
                                 input + inputs == x.columns ? floor : kNoFloor});
    }
  }
  // Narrow outputs follow hidden layers, so their inputs are whole vectors.
  for (size_t column = y.columns / kGroup * kGroup; column < y.columns; ++column) {
    const float* weights = &layer.weights[column * x.columns];
    for (size_t row = 0; row < x.rows; ++row)
      y.row(row)[column] = std::max(layer.bias[column] + dot(x.row(row).data(), weights, x.columns), floor);
  }
}

// Among a run of cells, those that have no wall at one place of their stencil, and their neighbours there.
// Walls add nothing to a convolution, and leaving them out saves a third to a half of its work.
struct Pairs {
  static constexpr size_t kRun = 192;

  Pairs(CpuOps::Index stencils, size_t first, size_t place) {
    for (size_t cell = first; cell < std::min(first + kRun, stencils.size() / kStencil); ++cell) {
      cells[size] = static_cast<int32_t>(cell);
      neighbours[size] = stencils[cell * kStencil + place];
      size += neighbours[size] >= 0 ? 1 : 0;
    }
  }

  size_t size = 0;
  std::array<int32_t, kRun> cells;
  std::array<int32_t, kRun> neighbours;
};

inline void convolve(const PackedLinear& layer, Matrix x, CpuOps::Index stencils, Matrix y, float floor) {
  for (size_t first = 0; first < y.rows; first += Pairs::kRun) {
    for (size_t row = first; row < std::min(first + Pairs::kRun, y.rows); ++row) {
      for (size_t i = 0; i < y.columns; i += kLanes)
        hn::StoreU(hn::LoadU(kTag, &layer.bias[i]), kTag, &y.row(row)[i]);
    }
    // Every cell has a centre, so that place comes last and applies the floor.
    for (const size_t place : {0, 1, 2, 3, 5, 6, 7, 8, 4}) {
      const Pairs pairs(stencils, first, place);
      const ListedRows sums{{y.data, y.columns}, pairs.cells.data()};
      multiply(Product<ListedRows>{{{x.data, x.columns}, pairs.neighbours.data()},
                                   sums,
                                   sums,
                                   pairs.size,
                                   x.columns,
                                   y.columns,
                                   &layer.weights[place * x.columns * kGroup],
                                   layer.inputs,
                                   place == kStencil / 2 ? floor : kNoFloor});
    }
  }
}

// Adds the products of inputs from `input` on with all output gradients, over the pairs.
template <size_t kRows = kTileRows>
void add_outer_products(const Pairs& pairs, Matrix x, Matrix gradients, EvenRows sums, size_t input = 0) {
  for (; input + kRows <= x.columns; input += kRows) {
    for (size_t column = 0; column < gradients.columns; column += kGroup) {
      Tile<kRows> tile;
      tile.load(sums, input, column);
      for (size_t i = 0; i < pairs.size; ++i) {
        const float* values = &x.row(pairs.neighbours[i])[input];
        const float* group = &gradients.row(pairs.cells[i])[column];
        for (size_t r = 0; r < kRows; ++r) tile.add(r, values[r], group);
      }
      tile.store(sums, input, column, kNoFloor);
    }
  }
  if constexpr (kRows > 1) {
    if (input < x.columns) add_outer_products<kRows - 1>(pairs, x, gradients, sums, input);
  }
}

inline void add_convolution_gradient(Matrix x, CpuOps::Index stencils, Matrix gradients, Matrix weights) {
  for (size_t first = 0; first < x.rows; first += Pairs::kRun) {
    for (size_t place = 0; place < kStencil; ++place) {
      add_outer_products(Pairs(stencils, first, place), x, gradients,
                         {weights.row(place * x.columns).data(), weights.columns});
    }
  }
}

// Of the first `count` values, scaled. The row is a whole number of vectors, and the rest become 0.
HWY_INLINE void softmax(std::span<float> row, size_t count, float scale) {
  std::fill(row.begin() + static_cast<ptrdiff_t>(count), row.end(), -1e30F);
  Vector most = hn::LoadU(kTag, row.data());
  for (size_t i = kLanes; i < row.size(); i += kLanes) most = hn::Max(most, hn::LoadU(kTag, &row[i]));
  most = hn::MaxOfLanes(kTag, most);
  Vector total = hn::Zero(kTag);
  for (size_t i = 0; i < row.size(); i += kLanes) {
    const Vector below = hn::Mul(hn::Sub(hn::LoadU(kTag, &row[i]), most), hn::Set(kTag, scale));
    const Vector weight = hn::Exp(kTag, hn::Max(below, hn::Set(kTag, -kLargestExponent)));
    hn::StoreU(weight, kTag, &row[i]);
    total = hn::Add(total, weight);
  }
  const Vector share = hn::Div(hn::Set(kTag, 1), hn::SumOfLanes(kTag, total));
  for (size_t i = 0; i < row.size(); i += kLanes)
    hn::StoreU(hn::Mul(share, hn::LoadU(kTag, &row[i])), kTag, &row[i]);
}

// One board. Each head's keys and then its values take the place of a layer's weights.
inline void attend_to_all(Matrix triples, size_t heads, Matrix y) {
  constexpr size_t kQueries = 8 * kTileRows;
  const size_t cells = y.rows;
  const size_t padded = (cells + kGroup - 1) / kGroup * kGroup;
  const size_t width = y.columns / heads;
  thread_local std::vector<float> scratch;
  scratch.assign((2 * width + kQueries + 1) * padded + width, 0);
  float* keys = scratch.data();
  float* values = keys + width * padded;
  const Matrix scores{values + width * padded, kQueries, padded};
  const EvenRows zeros{scores.data + kQueries * padded, 0};
  for (size_t first = 0; first < y.columns; first += width) {
    for (size_t cell = 0; cell < cells; ++cell) {
      const float* key = &triples.row(cell)[y.columns + first];
      for (size_t i = 0; i < width; ++i) keys[(cell / kGroup * width + i) * kGroup + cell % kGroup] = key[i];
      for (size_t i = 0; i < width; i += kGroup)
        std::copy_n(key + y.columns + i, kGroup, values + i * cells + cell * kGroup);
    }
    for (size_t query = 0; query < cells; query += kQueries) {
      const size_t rows = std::min(kQueries, cells - query);
      const EvenRows queries{&triples.row(query)[first], triples.columns};
      const EvenRows weights{scores.data, padded};
      multiply(Product<EvenRows>{queries, zeros, weights, rows, width, padded, keys, width, kNoFloor});
      for (size_t row = 0; row < rows; ++row)
        softmax(scores.row(row), cells, 1 / std::sqrt(static_cast<float>(width)));
      const EvenRows means{&y.row(query)[first], y.columns};
      multiply(Product<EvenRows>{weights, zeros, means, rows, cells, width, values, cells, kNoFloor});
    }
  }
}

}  // namespace coppice::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
