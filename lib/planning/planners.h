// Planners choose where to expand a tree and which action to take from it. Each serves a forest of
// trees that advance in step, so that a network layer is one matrix product for all of them.
#pragma once

#include <bit>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "planning/episode.h"
#include "planning/growing_tree.h"

namespace coppice::planning {

class ForestPlanner {
 public:
  virtual ~ForestPlanner() = default;

  // Each of these trees has one more node. In a restarted tree that is its root.
  virtual void update(std::span<const size_t> trees) = 0;
  // The edge to expand next. The tree must have one left.
  virtual GrowingTree::Edge select(size_t tree, Rng& rng) = 0;
  // The chance of taking each action at the root.
  virtual void policy(size_t tree, std::span<float> probabilities) = 0;
  // See Tree::attention.
  virtual std::vector<float> attention(size_t /*tree*/) { return {}; }
};

// The planners refer to the forest, which must outlive them.
std::unique_ptr<ForestPlanner> make_tree_policy(const nn::PolicyNet<nn::CpuOps>& net, float exploration,
                                                std::span<const GrowingTree> forest);
std::unique_ptr<ForestPlanner> make_mcts(float exploration, std::span<const GrowingTree> forest);

// The action of a non-empty set with the highest score. Ties, and scores that are NaN, go to the first.
template <class Score>
int best_action(ActionSet actions, const Score& score) {
  int best = std::countr_zero(actions);
  float best_score = -std::numeric_limits<float>::infinity();
  for (; actions != 0; actions &= actions - 1) {
    const int action = std::countr_zero(actions);
    if (const float value = score(action); value > best_score) {
      best = action;
      best_score = value;
    }
  }
  return best;
}

// Draws from a non-empty set by the given weights, which add up to 1 over it.
template <class Weight>
int draw_action(ActionSet actions, Rng& rng, const Weight& weight) {
  for (double left = rng.uniform();; actions &= actions - 1) {
    const int action = std::countr_zero(actions);
    left -= weight(action);
    if (left < 0 || std::has_single_bit(actions)) return action;
  }
}

}  // namespace coppice::planning
