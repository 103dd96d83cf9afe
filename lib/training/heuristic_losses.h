// The losses of a heuristic network. Its corrections are [states, 1], in units of cost.
#pragma once

#include <numeric>

#include "nn/torch_ops.h"
#include "training/labelled_batch.h"

namespace coppice::training {

// Squared error. Where a target is only a lower bound, an estimate above it is no error.
// An underestimate costs a search some expansions, but an overestimate can hide the best plan, so it
// may be weighted more: the network then learns a low expectile of the cost to go instead of its mean.
// The columns are those of LabelledBatch::targets.
inline at::Tensor l2_loss(const at::Tensor& corrections, const std::vector<at::Tensor>& columns,
                          double overestimate_weight) {
  const at::Tensor error = corrections.view({-1}) - columns[0];
  return (at::where(error < 0, columns[1], overestimate_weight * columns[2]) * error.square()).sum();
}

// DAVI's targets, as those columns: y = min over moves of (cost + J_target(successor)), and 0 at a goal.
// `corrections` are the target network's. All of it stays on their device, so the host never waits for them.
inline std::vector<at::Tensor> davi_targets(const nn::TorchOps& ops, const at::Tensor& corrections,
                                            const Lookahead& lookahead) {
  const std::vector<int32_t>& starts = lookahead.starts;
  int32_t most = 1;
  for (size_t i = 1; i < starts.size(); ++i) most = std::max(most, starts[i] - starts[i - 1]);
  std::vector<int32_t> slots((starts.size() - 1) * most, starts.back());  // a spare one has no plan
  for (size_t i = 1; i < starts.size(); ++i)
    std::iota(&slots[(i - 1) * most], &slots[(i - 1) * most] + starts[i] - starts[i - 1], starts[i - 1]);

  const auto moves = ops.copy(lookahead.moves, 2).unbind(1);
  const auto states = ops.copy(lookahead.states, 4).unbind(1);
  const at::Tensor costs = at::addcmul(moves[0], moves[1], corrections.view({-1}).clamp_min(0));
  const at::Tensor least = at::constant_pad_nd(costs, {0, 1}, Lookahead::kNoPlan)
                               .index_select(0, ops.index(slots))
                               .view({-1, most})
                               .amin(1);
  const at::Tensor y = at::minimum(least, states[2]);

  // A stray's ceiling is the margin above the target before it, which may be a ceiling too. That is a running
  // minimum, once the margins are taken out. Any other state is too far above the one before to have a
  // ceiling.
  constexpr double kFar = 2 * Lookahead::kNoPlan;
  const at::Tensor rise = (states[3].to(at::kDouble) * (Lookahead::kDeadEndMargin - kFar) + kFar).cumsum(0);
  const at::Tensor level = y - rise;
  const at::Tensor lowest = std::get<0>(level.cummin(0));
  return {(lowest + rise).to(at::kFloat) - states[0], states[1], states[1] * (level == lowest)};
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

// The logarithm of the area under each tree's curve of gaps, were every f to have Gumbel noise at this
// temperature. The peak of a path is then Gumbel too, about the log of its sum of exp(f).
inline at::Tensor area_loss(const nn::TorchOps& ops, const at::Tensor& corrections,
                            const LabelledBatch& batch, double temperature) {
  constexpr double kSharpness = 4;  // of the minimum over plans
  const Curves& curves = batch.curves;
  if (curves.empty()) return corrections.sum() * 0;
  const auto columns = ops.copy(batch.anchors, 2).unbind(1);
  const at::Tensor f = at::addcmul(columns[0], columns[1], corrections.view({-1})) / temperature;
  at::Tensor waits = ops.copy(curves.plan_lengths, 1);
  if (!curves.branches.empty()) {
    const at::Tensor peaks = ops.sum_bags(nn::TorchOps::exp(f.unsqueeze(1)), curves.paths).log();
    const at::Tensor expanded = at::sigmoid(peaks.index_select(0, ops.index(curves.rests)) -
                                            peaks.index_select(0, ops.index(curves.branches)));
    waits = waits + ops.sum_bags(expanded, curves.waits);
  }
  const at::Tensor soonest = ops.sum_bags(waits.pow(-kSharpness), curves.steps).pow(-1 / kSharpness);
  return ops.sum_bags(soonest * ops.copy(curves.weights, 1), curves.trees).log().sum();
}

// Minus the height of a learned bound. The domain works that out on the host, and gives its gradient.
inline at::Tensor bound_loss(const nn::TorchOps& ops, const at::Tensor& numbers, const LabelledBatch& batch) {
  const std::vector<float> values = nn::to_floats(numbers);
  std::vector<float> gradient(values.size());
  double height = 0;
  size_t first = 0;
  for (const BoundLesson& lesson : batch.lessons) {
    const size_t count = static_cast<size_t>(lesson.board.cells) * lesson.board.piece_kinds;
    height +=
        lesson.value(std::span(values).subspan(first, count), std::span(gradient).subspan(first, count));
    first += count;
  }
  return -((numbers - numbers.detach()) * ops.copy(gradient, 1)).sum() - height;
}

}  // namespace coppice::training
