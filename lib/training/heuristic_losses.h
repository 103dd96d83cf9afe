// The incremental network as training runs it, with every state's sum made afresh, and its loss.
#pragma once

#include "nn/incremental_net.h"
#include "nn/torch_ops.h"
#include "training/board_batch.h"

namespace coppice::training {

// [states, 1], in units of cost.
inline at::Tensor corrections(nn::TorchOps& ops, const nn::IncrementalNet<nn::TorchOps>& net,
                              const BoardBatch& batch) {
  const at::Tensor table =
      net.piece_table(ops, ops.copy(batch.planes, batch.channels), ops.index(batch.neighbours));
  const at::Tensor sums =
      std::get<0>(at::embedding_bag(table, ops.index(batch.pieces), ops.index(batch.piece_starts)));
  return net.correction(ops, sums, ops.copy(batch.context, nn::kContextSize)) * net.cost_scale();
}

// The summed squared error. Where a target is only a lower bound, an estimate above it is no error.
// An underestimate costs a search some expansions, but an overestimate can hide the best plan, so it
// is weighted more: the network learns a low expectile of the cost to go instead of its mean.
inline at::Tensor l2_loss(const at::Tensor& estimates, const at::Tensor& targets, const at::Tensor& exact,
                          double overestimate_weight) {
  const at::Tensor error = estimates - targets;
  return (error.clamp_max(0).square() + overestimate_weight * exact * error.clamp_min(0).square()).sum();
}

}  // namespace coppice::training
