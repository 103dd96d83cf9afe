// Gumbel AlphaZero's improved policy, for many nodes at once. One node's arithmetic is a long chain of
// divisions and exponentials, so the vectors run across nodes.
#pragma once

#include "nn/cpu_ops.h"

namespace coppice::planning {

// Marks an illegal action.
inline constexpr float kNoLogit = -1e30F;

// Each matrix has a column for each node, in whole groups of nn::kGroup.
struct NodeColumns {
  enum Row { kPrior, kLogit, kQ, kVisits, kRowsPerAction };

  nn::Matrix estimates;  // [1, nodes]: the network's values
  nn::Matrix actions;    // [actions * kRowsPerAction, nodes]
  // The results, each [actions, nodes].
  nn::Matrix logits;  // plus sigma(completed Q)
  nn::Matrix scores;  // the improved policy, less each action's share of the visits
};

// An untried action takes the mixed value, Q is scaled to [0, 1], and sigma is (50 + most visits) /
// exploration.
void improve_policies(const NodeColumns& nodes, float exploration);

}  // namespace coppice::planning
