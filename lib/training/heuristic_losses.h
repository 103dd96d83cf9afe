// The losses of a heuristic network. Its corrections are [states, 1], in units of cost.
#pragma once

#include "nn/torch_ops.h"
#include "training/labelled_batch.h"

namespace coppice::training {

// Squared error. Where a target is only a lower bound, an estimate above it is no error.
// An underestimate costs a search some expansions, but an overestimate can hide the best plan, so it
// may be weighted more: the network then learns a low expectile of the cost to go instead of its mean.
inline at::Tensor l2_loss(const nn::TorchOps& ops, const at::Tensor& corrections, const LabelledBatch& batch,
                          double overestimate_weight) {
  const auto columns = ops.copy(batch.targets, 3).unbind(1);
  const at::Tensor error = corrections.view({-1}) - columns[0];
  return (at::where(error < 0, columns[1], overestimate_weight * columns[2]) * error.square()).sum();
}

// L* (Chrestien et al., 2022), with softplus for each step function. A state on the plan should have a lower
// f = g + h than one off it, and a later state on the plan no higher an f than an earlier one.
inline at::Tensor lstar_loss(const nn::TorchOps& ops, const at::Tensor& corrections,
                             const LabelledBatch& batch, double temperature) {
  const auto columns = ops.copy(batch.anchors, 2).unbind(1);
  const at::Tensor f = at::addcmul(columns[0], columns[1], corrections.view({-1})) / temperature;
  const at::Tensor excess =
      f.index_select(0, ops.index(batch.lower)) - f.index_select(0, ops.index(batch.higher));
  return (ops.copy(batch.pair_weights, 1).view({-1}) * at::softplus(excess)).sum();
}

}  // namespace coppice::training
