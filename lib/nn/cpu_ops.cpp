#include "nn/cpu_ops.h"

#include <algorithm>
#include <numeric>

#include "nn/board_batch.h"
#include "nn/kernels.h"
#include "nn/spread.h"

namespace coppice::nn {

PackedLinear pack(std::span<const float> weights, std::span<const float> bias) {
  PackedLinear layer{weights.size() / bias.size(),
                     bias.size(),
                     std::vector<float>(weights.size()),
                     {bias.begin(), bias.end()}};
  auto next = layer.weights.begin();
  for (size_t column = 0; column < layer.outputs;) {
    const size_t group = column + kGroup <= layer.outputs ? kGroup : 1;
    for (size_t input = 0; input < layer.inputs; ++input)
      next = std::copy_n(&weights[input * layer.outputs + column], group, next);
    column += group;
  }
  return layer;
}

PackedLinear CpuOps::Parameters::linear(const std::string& name, int inputs, int outputs, double /*gain*/,
                                        std::span<const float> /*bias*/) const {
  const Weights& weights = model_.find(name + ".weight", inputs, outputs);
  const Weights& bias = model_.find(name + ".bias", 1, outputs);
  if (RemoteLayer remote = offload_ ? offload_(weights, bias) : nullptr)
    return {static_cast<size_t>(inputs), static_cast<size_t>(outputs), {}, {}, std::move(remote)};
  return pack(weights.values, bias.values);
}

Matrix CpuOps::matrix(size_t rows, size_t columns) {
  // Whole groups, so that kernels may run past the last value.
  const size_t size = (rows * columns + kGroup - 1) / kGroup * kGroup;
  constexpr size_t kLarge = 1 << 16;
  if (size >= kLarge && check_) {
    const bool has_block = block_ + 1 < blocks_.size() && blocks_[block_ + 1].size() >= size;
    check_(bytes() + (has_block ? 0 : size * sizeof(float)));
  }
  for (;; ++block_, used_ = 0) {
    if (block_ == blocks_.size()) blocks_.emplace_back();
    if (used_ == 0 && blocks_[block_].size() < std::max<size_t>(size, 1)) {
      blocks_[block_] = std::vector<float>();  // first, or both would be held at once
      blocks_[block_].resize(std::max(size, size_t{4096} << std::min<size_t>(block_, 8)));
    }
    if (used_ + size <= blocks_[block_].size()) break;
  }
  used_ += size;
  return {blocks_[block_].data() + used_ - size, rows, columns};
}

Matrix CpuOps::copy(std::span<const float> values, size_t columns) {
  const Matrix x = matrix(values.size() / columns, columns);
  std::ranges::copy(values, x.data);
  return x;
}

void CpuOps::reset(LimitCheck check) {
  check_ = std::move(check);
  block_ = used_ = 0;
}

size_t CpuOps::bytes() const {
  size_t floats = 0;
  for (const auto& block : blocks_) floats += block.size();
  return floats * sizeof(float);
}

Matrix CpuOps::product(const Linear& layer, Matrix x, bool relu) {
  const Matrix y = matrix(x.rows, layer.outputs);
  layer.remote ? layer.remote(x, y, relu) : kernels().linear(layer, x, y, relu ? 0 : kNoFloor);
  return y;
}

Matrix CpuOps::apply(const Linear& layer, Matrix x) { return product(layer, x, false); }
Matrix CpuOps::apply_relu(const Linear& layer, Matrix x) { return product(layer, x, true); }

CpuOps::Boards CpuOps::boards(const BoardBatch& batch) {
  if (!batch.has_copies()) return {view(batch.planes, batch.columns()), batch.neighbours, batch.starts};
  const Matrix planes = matrix(batch.rows(), batch.columns());
  batch.copy_planes(planes.data);
  batch.copy_neighbours(stencils_);
  return {planes, stencils_, batch.starts};
}

Matrix CpuOps::spread(Matrix costs, const BoardBatch& batch) {
  const Matrix values = matrix(costs.rows, costs.columns);
  nn::spread(batch, costs, values, {});
  return values;
}

Matrix CpuOps::convolve(const Linear& layer, Matrix x, const Boards& boards, bool relu) {
  const Matrix y = matrix(x.rows, layer.outputs);
  kernels().convolve(layer, x, boards.stencils, y, relu ? 0 : kNoFloor);
  return y;
}

Matrix CpuOps::mean_within(Matrix x, const Boards& boards) {
  const Index starts = boards.starts;
  const Matrix y = matrix(starts.size() - 1, x.columns);
  for (size_t board = 0; board < y.rows; ++board) {
    const std::span<float> mean = y.row(board);
    std::ranges::fill(mean, 0.0F);
    for (int32_t row = starts[board]; row < starts[board + 1]; ++row)
      std::ranges::transform(mean, x.row(row), mean.begin(), std::plus<>());
    for (float& value : mean) value /= static_cast<float>(starts[board + 1] - starts[board]);
  }
  return y;
}

Matrix CpuOps::attend_within(Matrix triples, const Boards& boards, int heads) {
  const Index starts = boards.starts;
  const Matrix y = matrix(triples.rows, triples.columns / 3);
  for (size_t board = 0; board + 1 < starts.size(); ++board) {
    const auto part = [&](Matrix x) {
      return Matrix{x.row(starts[board]).data(), static_cast<size_t>(starts[board + 1] - starts[board]),
                    x.columns};
    };
    kernels().attend_to_all(part(triples), heads, part(y));
  }
  return y;
}

Matrix CpuOps::relu(Matrix x) { return map(Unary::kRelu, x); }
Matrix CpuOps::leaky_relu(Matrix x) { return map(Unary::kLeakyRelu, x); }
Matrix CpuOps::exp(Matrix x) { return map(Unary::kExp, x); }

Matrix CpuOps::map(Unary function, Matrix x) {
  const Matrix y = matrix(x.rows, x.columns);
  kernels().unary(function, x, y);
  return y;
}

Matrix CpuOps::add(Matrix a, Matrix b) {
  const Matrix y = matrix(a.rows, a.columns);
  std::transform(a.data, a.data + a.rows * a.columns, b.data, y.data, std::plus<>());
  return y;
}

Matrix CpuOps::join(Matrix left, Matrix right) {
  const Matrix y = matrix(left.rows, left.columns + right.columns);
  for (size_t row = 0; row < y.rows; ++row) {
    std::ranges::copy(right.row(row), std::ranges::copy(left.row(row), y.row(row).begin()).out);
  }
  return y;
}

Matrix CpuOps::gather(Matrix x, Index index, size_t count) {
  const Matrix y = matrix(index.size(), x.columns);
  for (size_t i = 0; i < index.size(); ++i) {
    if (index[i] < 0) {
      std::ranges::fill(y.row(i), 0.0F);
    } else {
      std::ranges::copy(x.row(index[i]), y.row(i).begin());
    }
  }
  return {y.data, index.size() / count, count * x.columns};
}

Matrix CpuOps::row_products(Matrix matrices, Matrix vectors) {
  const Matrix y = matrix(vectors.rows, matrices.columns / vectors.columns);
  for (size_t row = 0; row < y.rows; ++row) {
    const std::span<float> vector = vectors.row(row);
    for (size_t i = 0; i < y.columns; ++i)
      y.row(row)[i] =
          std::inner_product(vector.begin(), vector.end(), &matrices.row(row)[i * vector.size()], 0.0F);
  }
  return y;
}

Matrix CpuOps::gru(Matrix from_input, Matrix from_state, Matrix state) {
  const Matrix y = matrix(state.rows, state.columns);
  kernels().gru(from_input, from_state, state, y);
  return y;
}

Matrix CpuOps::weighted_mean(Matrix x, Matrix weights, Index group, size_t groups) {
  const Matrix y = matrix(groups, x.columns);
  kernels().weighted_mean(x, weights, group, matrix(groups, 1), y);
  return y;
}

Matrix CpuOps::sum_bags(Matrix x, const Bags& bags) {
  const Matrix y = matrix(bags.starts.size() - 1, x.columns);
  for (size_t bag = 0; bag < y.rows; ++bag)
    kernels().sum_rows(
        x.data, x.columns,
        std::span(bags.rows).subspan(bags.starts[bag], bags.starts[bag + 1] - bags.starts[bag]),
        y.row(bag).data());
  return y;
}

Matrix CpuOps::attend(Matrix queries, Matrix keys_and_values, Matrix slopes, const Links& links) {
  const Matrix y = matrix(queries.rows, queries.columns);
  kernels().attend(queries, keys_and_values, slopes, links, matrix(1, links.count), y);
  return y;
}

Matrix CpuOps::point(Matrix queries, Matrix keys, Matrix slopes, const Links& links) {
  const Matrix y = matrix(queries.rows, links.count);
  kernels().point(queries, keys, slopes, links, y);
  return y;
}

}  // namespace coppice::nn
