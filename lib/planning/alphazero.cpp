// AlphaZero's search (Silver et al., 2018): descend by Q + c P sqrt(N) / (1 + n). As in MuZero, Q is scaled
// to lie between 0 and 1, here among a node's own value and its actions'. An untried action takes the node's
// value.
#include "planning/value_search.h"

namespace coppice::planning {
namespace {

class AlphaZero : public ValueSearch {
 public:
  AlphaZero(const PlaySettings& play_settings, Forest forest, const nn::Items& items)
      : ValueSearch(play_settings, forest, items) {}

  // Training mixes noise from a flat Dirichlet distribution into the root's prior.
  void begin(GrowingTree& tree) override {
    if (!settings.sample) return;
    constexpr float kNoiseShare = 0.25F;
    std::vector<float> noise(actions);
    float total = 0;
    for_each_action(tree.legal(0), [&](int action) {
      total += noise[action] = static_cast<float>(1e-9 - std::log1p(-tree.rng.uniform()));
    });
    for (int action = 0; action < actions; ++action) {
      float& prior = at(tree, 0).prior(action);
      prior = std::lerp(prior, noise[action] / total, kNoiseShare);
    }
    if (tree.open(0) != 0) choose(tree, 0, tree.legal(0));
  }

  void update(Trees trees) override {
    evaluate(trees);
    for (GrowingTree* tree : trees)
      back_up(*tree, [&](int32_t node, auto legal) { choose(*tree, node, legal); });
  }

  void select(Trees trees, std::span<GrowingTree::Edge> edges) override {
    for (size_t i = 0; i < trees.size(); ++i) edges[i] = descend(*trees[i], leave(*trees[i], 0));
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    const Node root = at(tree, 0);
    if (tree.open(0) == 0) return spread_evenly(tree.proven_best(), probabilities);
    if (!settings.acts_by_visits && root.total_visits() > 0)
      return spread_evenly(best_actions(tree.expanded(0), [&](int action) { return root.q(action); }),
                           probabilities);
    visit_shares(tree, probabilities);
    if (!settings.sample)
      spread_evenly(best_actions(tree.legal(0), [&](int action) { return probabilities[action]; }),
                    probabilities);
  }

  void describe(GrowingTree& tree, Tree& record) override {
    record.search_policy.resize(actions);
    tree.open(0) == 0 ? spread_evenly(tree.proven_best(), record.search_policy)
                      : visit_shares(tree, record.search_policy);
    record.search_value = at(tree, 0).value();
  }

 private:
  template <class Set>
  void choose(GrowingTree& tree, int32_t index, Set legal) const {
    const Node node = at(tree, index);
    const auto q = [&](int action) { return node.visits(action) > 0 ? node.q(action) : node.value(); };
    float low = node.value();
    float high = low;
    for_each_action(legal, [&](int action) {
      low = std::min(low, q(action));
      high = std::max(high, q(action));
    });
    // Scaling the bonus up is scaling Q down.
    const float bonus =
        settings.exploration * std::sqrt(1 + node.total_visits()) * std::max(high - low, 1e-6F);
    choose_next(tree, index, legal, [&](int action) {
      return q(action) - low + bonus * node.prior(action) / (1 + node.visits(action));
    });
  }

  // The prior, where there has been no search.
  void visit_shares(GrowingTree& tree, std::span<float> shares) const {
    const Node root = at(tree, 0);
    for (int action = 0; action < actions; ++action)
      shares[action] =
          root.total_visits() > 0 ? root.visits(action) / root.total_visits() : root.prior(action);
  }
};

}  // namespace

std::unique_ptr<ForestPlanner> make_alphazero(const PlaySettings& settings, Forest forest,
                                              const nn::Items& items) {
  return std::make_unique<AlphaZero>(settings, forest, items);
}

}  // namespace coppice::planning
