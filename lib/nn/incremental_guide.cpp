#include "nn/incremental_guide.h"

#include <algorithm>

namespace coppice::nn {

IncrementalGuide::IncrementalGuide(const IncrementalNet<CpuOps>& net, const BoardFeatures& features)
    : net_(net) {
  net.check_fits(features);
  thread_local CpuOps scratch;  // far larger than estimate() needs, and slow to clear for each instance
  scratch.reset();
  const Matrix table =
      net.piece_table(scratch, scratch.copy(features.planes, features.channels), features.neighbours);
  width_ = table.columns;
  table_.assign(table.data, table.data + table.rows * width_);
}

void IncrementalGuide::estimate(const PieceBatch& batch, std::span<float> costs_to_go) {
  const auto vector_of = [&](Piece piece) { return &table_[piece * width_]; };
  ops_.reset();
  float* __restrict parent = ops_.matrix(1, width_).data;
  std::fill_n(parent, width_, 0.0F);
  for (const Piece piece : batch.parent)
    std::transform(parent, parent + width_, vector_of(piece), parent, std::plus<>());

  const Matrix sums = ops_.matrix(batch.children.size(), width_);
  const Matrix context = ops_.matrix(sums.rows, kContextSize);
  for (size_t row = 0; row < sums.rows; ++row) {
    const auto& [from, to, base] = batch.children[row];
    const std::array moves{vector_of(to[0]), vector_of(from[0]), vector_of(to[1]), vector_of(from[1])};
    float* __restrict sum = sums.row(row).data();
    for (size_t i = 0; i < width_; ++i)
      sum[i] = parent[i] + (moves[0][i] - moves[1][i]) + (moves[2][i] - moves[3][i]);
    std::ranges::copy(state_context(base, batch.parent.size()), context.row(row).begin());
  }
  const Matrix corrections = net_.correction(ops_, sums, context);
  for (size_t row = 0; row < sums.rows; ++row) {
    costs_to_go[row] = batch.children[row].base + net_.cost_scale() * std::max(corrections.data[row], 0.0F);
  }
}

}  // namespace coppice::nn
