// Gumbel AlphaZero's search (Danihelka et al., 2022). The root spreads its budget by sequential halving over
// actions drawn without replacement. Other nodes visit in proportion to the improved policy,
// softmax(logits + sigma(completed Q)), which is also what training imitates.
#include "planning/value_search.h"

namespace coppice::planning {
namespace {

class Gumbel : public ValueSearch {
 public:
  Gumbel(const PlaySettings& play_settings, Forest forest)
      : ValueSearch(play_settings, forest), roots_(forest.size()), logits_(actions), improved_(actions) {}

  void begin(GrowingTree& tree) override {
    Root& root = roots_[place_of(tree)];
    root.noise.assign(actions, 0);
    root.visits.assign(actions, 0);
    if (settings.sample) {
      for (float& value : root.noise)
        value = static_cast<float>(-std::log(1e-12 - std::log1p(-tree.rng.uniform())));
    }
    const int count = std::min({kMostConsidered, std::max(tree.budget, 1), std::popcount(tree.legal(0))});
    root.candidates = best_of(tree, tree.legal(0), count);
    root.phases = std::max(1, static_cast<int>(std::bit_width(count - 1U)));
    root.quota = share_of_budget(tree, root);
  }

  void select(Trees trees, std::span<GrowingTree::Edge> edges) override {
    for (size_t i = 0; i < trees.size(); ++i) {
      GrowingTree& tree = *trees[i];
      edges[i] = descend(
          tree, [&](int32_t node) { return node == 0 ? choose_at_root(tree) : choose_below(tree, node); });
    }
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    spread_evenly(
        tree.open(0) == 0 ? tree.proven_best() : best_of(tree, roots_[place_of(tree)].candidates, 1),
        probabilities);
  }

  void describe(GrowingTree& tree, Tree& record) override {
    improve_policy(tree, 0);
    record.search_policy = improved_;
    record.search_value = at(tree, 0).value();
  }

 private:
  static constexpr int kMostConsidered = 16;
  static constexpr float kVisitOffset = 50;

  struct Root {
    std::vector<float> noise;
    std::vector<int> visits;  // in this step
    ActionSet candidates = 0;
    int phases = 0;
    int quota = 0;  // the visits that each candidate has by the end of this phase
  };

  static int share_of_budget(const GrowingTree& tree, const Root& root) {
    return std::max(1, tree.budget / (root.phases * std::popcount(root.candidates)));
  }

  // Sets logits_ to logits + sigma(completed Q). An untried action takes the mixed value, and Q is scaled to
  // [0, 1].
  void improve_logits(GrowingTree& tree, int32_t index) {
    const Node node = at(tree, index);
    float weight = 1e-30F;
    float weighted_q = 0;
    float most_visits = 0;
    for (int action = 0; action < actions; ++action) {
      const float prior = node.visits(action) > 0 ? std::max(node.prior(action), 1e-20F) : 0;
      weight += prior;
      weighted_q += prior * node.q(action);
      most_visits = std::max(most_visits, node.visits(action));
    }
    const float mixed =
        (node.estimate() + node.total_visits() * weighted_q / weight) / (1 + node.total_visits());
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    for_each_action(tree.legal(index), [&](int action) {
      logits_[action] = node.visits(action) > 0 ? node.q(action) : mixed;
      low = std::min(low, logits_[action]);
      high = std::max(high, logits_[action]);
    });
    const float sigma = (kVisitOffset + most_visits) / (settings.exploration * std::max(high - low, 1e-8F));
    for_each_action(tree.legal(index), [&](int action) {
      logits_[action] = node.logit(action) + sigma * (logits_[action] - low);
    });
  }

  void improve_policy(GrowingTree& tree, int32_t index) {
    improve_logits(tree, index);
    softmax(
        tree.legal(index), [&](int action) { return logits_[action]; }, improved_);
  }

  // The root's `count` best actions of these, by noise + logits + sigma(Q).
  ActionSet best_of(GrowingTree& tree, ActionSet among, int count) {
    if (count >= std::popcount(among)) return among;
    improve_logits(tree, 0);
    const std::vector<float>& noise = roots_[place_of(tree)].noise;
    ActionSet best = 0;
    for (; count > 0; --count)
      best |= only(best_action(among & ~best, [&](int action) { return noise[action] + logits_[action]; }));
    return best;
  }

  int choose_at_root(GrowingTree& tree) {
    Root& root = roots_[place_of(tree)];
    for (;;) {
      const ActionSet open = root.candidates & tree.open(0);
      if (open == 0) {  // every candidate's value is exact, so another may try to beat them
        root.candidates |= best_of(tree, tree.open(0), 1);
        continue;
      }
      const int action = best_action(open, [&](int a) { return static_cast<float>(-root.visits[a]); });
      if (root.visits[action] < root.quota) {
        ++root.visits[action];
        return action;
      }
      root.candidates = best_of(tree, root.candidates, std::max(2, std::popcount(root.candidates) / 2));
      root.quota += share_of_budget(tree, root);
    }
  }

  int choose_below(GrowingTree& tree, int32_t index) {
    const Node node = at(tree, index);
    if (node.total_visits() == 0)
      return best_action(tree.open(index), [&](int action) { return node.prior(action); });
    improve_policy(tree, index);
    return follow(tree, index, [&](int action) {
      return improved_[action] - node.visits(action) / (1 + node.total_visits());
    });
  }

  std::vector<Root> roots_;
  std::vector<float> logits_;
  std::vector<float> improved_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_gumbel(const PlaySettings& settings, Forest forest) {
  return std::make_unique<Gumbel>(settings, forest);
}

}  // namespace coppice::planning
