// Monte Carlo tree search with UCB1 and no rollouts: an edge's value is the mean, over the descents
// through it, of the rewards from there down to the node that was added.
//
// Rewards are measured from the mean reward seen in the episode's trees, and a terminal node gives up
// kHorizon such steps. Otherwise a descent would gain merely by being deep wherever steps pay, as in
// CartPole, and a fall would look no worse than a leaf that has not been expanded.
#include <algorithm>
#include <cmath>

#include "planning/planners.h"

namespace coppice::planning {
namespace {

class Mcts : public ForestPlanner {
 public:
  Mcts(float exploration, std::span<const GrowingTree> forest)
      : exploration_(exploration), forest_(forest), returns_(forest.size()), usual_(forest.size()) {}

  void update(std::span<const size_t> trees) override {
    for (const size_t index : trees) {
      const auto& nodes = forest_[index].nodes;
      returns_[index].resize(nodes.size());
      returns_[index].back() = 0;
      if (nodes.size() == 1) continue;
      Mean& usual = usual_[index];
      usual.value += (nodes.back().reward - usual.value) / ++usual.count;
      float below = nodes.back().terminal ? -kHorizon * usual.value : 0;
      for (auto node = static_cast<int32_t>(nodes.size()) - 1; node > 0; node = nodes[node].parent) {
        below += nodes[node].reward - usual.value;
        returns_[index][node] += below;
      }
    }
  }

  GrowingTree::Edge select(size_t index, Rng& rng) override {
    const GrowingTree& tree = forest_[index];
    for (int32_t node = 0;;) {
      if (const ActionSet untried = unexpanded(tree, node); untried != 0) {
        return {node,
                draw_action(untried, rng, [&](int /*action*/) { return 1.0 / std::popcount(untried); })};
      }
      const float log_visits = std::log(static_cast<float>(tree.visits(node) - 1));
      const int action = best_action(tree.open(node), [&](int a) {
        const int32_t child = tree.child(node, a);
        return mean_return(index, child) +
               exploration_ * std::sqrt(log_visits / static_cast<float>(tree.visits(child)));
      });
      node = tree.child(node, action);
    }
  }

  // Uniform over the expanded actions of the highest value, or over all where none is expanded.
  void policy(size_t index, std::span<float> probabilities) override {
    const GrowingTree& tree = forest_[index];
    const ActionSet expanded = tree.legal(0) & ~unexpanded(tree, 0);
    const auto value = [&](int action) { return mean_return(index, tree.child(0, action)); };
    ActionSet best = tree.legal(0);
    if (expanded != 0) {
      const float highest = value(best_action(expanded, value));
      best = 0;
      for (ActionSet rest = expanded; rest != 0; rest &= rest - 1) {
        if (value(std::countr_zero(rest)) == highest) best |= rest & -rest;
      }
    }
    for (size_t action = 0; action < probabilities.size(); ++action) {
      probabilities[action] =
          static_cast<float>(best >> action & 1) / static_cast<float>(std::popcount(best));
    }
  }

 private:
  static constexpr float kHorizon = 10;

  struct Mean {
    float value = 0;
    float count = 0;
  };

  static ActionSet unexpanded(const GrowingTree& tree, int32_t node) {
    ActionSet found = 0;
    for (ActionSet rest = tree.legal(node); rest != 0; rest &= rest - 1) {
      if (tree.child(node, std::countr_zero(rest)) < 0) found |= rest & -rest;
    }
    return found;
  }

  float mean_return(size_t index, int32_t node) const {
    return returns_[index][node] / static_cast<float>(forest_[index].visits(node));
  }

  float exploration_;
  std::span<const GrowingTree> forest_;
  std::vector<std::vector<float>> returns_;  // [tree][node], summed over descents
  std::vector<Mean> usual_;                  // [tree]: the reward of a step
};

}  // namespace

std::unique_ptr<ForestPlanner> make_mcts(float exploration, std::span<const GrowingTree> forest) {
  return std::make_unique<Mcts>(exploration, forest);
}

}  // namespace coppice::planning
