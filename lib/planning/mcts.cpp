// Monte Carlo tree search with UCB1: an edge's value is the mean, over the descents through it, of the
// rewards from there down to the node that was added and on through its rollout, if it has one.
//
// Rewards are measured from the mean reward of the steps in the episode's trees that end nothing, and an
// ending gives up kHorizon such steps, and any that it cuts from the depth that rollouts reach. Otherwise a
// descent would gain merely by being deep wherever steps pay, as in CartPole, and a fall would look no worse
// than a leaf that has not been expanded.
#include <cmath>

#include "planning/planners.h"

namespace coppice::planning {
namespace {

class Mcts : public ForestPlanner {
 public:
  Mcts(const PlaySettings& settings, Forest forest)
      : exploration_(settings.exploration), forest_(forest), usual_(forest.size()) {
    for (GrowingTree& tree : forest)
      tree.set_note_size(1);  // the returns of all descents through the edge above
  }

  void update(Trees trees) override {
    for (GrowingTree* tree : trees) {
      const auto& nodes = tree->nodes;
      if (nodes.size() == 1) continue;
      const auto [rolled, steps, ended] = tree->rollout;
      Mean& usual = usual_[tree - forest_.data()];
      if (!nodes.back().terminal) usual.value += (nodes.back().reward - usual.value) / ++usual.count;
      const int charged =
          nodes.back().terminal || ended
              ? kHorizon + std::max(steps, tree->rollout_length + 1 - tree->depth(tree->newest()))
              : steps;
      float below = rolled - static_cast<float>(charged) * usual.value;
      for (int32_t node = tree->newest(); node > 0; node = nodes[node].parent) {
        below += nodes[node].reward - usual.value;
        *tree->notes(node) += below;
      }
    }
  }

  void select(Trees trees, std::span<GrowingTree::Edge> edges) override {
    for (size_t i = 0; i < trees.size(); ++i) edges[i] = descend(*trees[i]);
  }

  // Uniform over the expanded actions of the highest value, or over all where none is expanded.
  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    const auto value = [&](int action) { return mean_return(tree, tree.child(0, action)); };
    spread_evenly(tree.open(0) == 0       ? tree.proven_best()
                  : tree.expanded(0) == 0 ? tree.legal(0)
                                          : best_actions(tree.expanded(0), value),
                  probabilities);
  }

 private:
  static constexpr int kHorizon = 10;

  struct Mean {
    float value = 0;
    float count = 0;
  };

  static float mean_return(const GrowingTree& tree, int32_t node) {
    return *tree.notes(node) / static_cast<float>(tree.visits(node));
  }

  GrowingTree::Edge descend(GrowingTree& tree) const {
    for (int32_t node = 0;;) {
      if (const ActionSet untried = tree.legal(node) & ~tree.expanded(node); untried != 0)
        return {node, draw_action(untried, tree.rng)};
      const float log_visits = std::log(static_cast<float>(tree.visits(node) - 1));
      const int action = best_action(tree.open(node), [&](int a) {
        const int32_t child = tree.child(node, a);
        return mean_return(tree, child) +
               exploration_ * std::sqrt(log_visits / static_cast<float>(tree.visits(child)));
      });
      node = tree.child(node, action);
    }
  }

  float exploration_;
  Forest forest_;
  std::vector<Mean> usual_;  // [tree]: the reward of a step
};

}  // namespace

std::unique_ptr<ForestPlanner> make_mcts(const PlaySettings& settings, Forest forest) {
  return std::make_unique<Mcts>(settings, forest);
}

}  // namespace coppice::planning
