// Gumbel AlphaZero's search (Danihelka et al., 2022). The root spreads its budget by sequential halving over
// actions drawn without replacement. Other nodes visit in proportion to the improved policy,
// softmax(logits + sigma(completed Q)), which is also what training imitates.
#include "nn/kernels.h"
#include "planning/improved_policy.h"
#include "planning/value_search.h"

namespace coppice::planning {
namespace {

class Gumbel : public ValueSearch {
 public:
  Gumbel(const PlaySettings& play_settings, Forest forest, const nn::Items& items)
      : ValueSearch(play_settings, forest, items), roots_(forest.size()) {}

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
    root.phases = std::max(1, std::bit_width(count - 1U));
    root.quota = share_of_budget(tree, root);
  }

  void update(Trees trees) override {
    evaluate(trees);
    places_.clear();
    for (GrowingTree* tree : trees) {
      back_up(*tree, [&](int32_t node, auto /*legal*/) {
        if (node != 0) places_.push_back({tree, node});
      });
    }
    const nn::Matrix scores = improve_places().scores;
    for (size_t i = 0; i < places_.size(); ++i) {
      const Place place = places_[i];
      unrolled(place.tree->legal(place.node), [&](auto legal) {
        choose_next(*place.tree, place.node, legal, [&](int action) { return scores.row(action)[i]; });
      });
    }
  }

  void select(Trees trees, std::span<GrowingTree::Edge> edges) override {
    for (size_t i = 0; i < trees.size(); ++i) edges[i] = descend(*trees[i], {0, choose_at_root(*trees[i])});
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    spread_evenly(
        tree.open(0) == 0 ? tree.proven_best() : best_of(tree, roots_[place_of(tree)].candidates, 1),
        probabilities);
  }

  void describe(GrowingTree& tree, Tree& record) override {
    record.search_policy.resize(actions);
    const nn::Matrix logits = root_logits(tree);
    softmax(tree.legal(0), [&](int action) { return logits.row(action)[0]; }, record.search_policy);
    record.search_value = at(tree, 0).value();
  }

 private:
  static constexpr int kMostConsidered = 16;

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

  NodeColumns improve_places() {
    ActionSet used = 0;
    for (const Place& place : places_) used |= place.tree->legal(place.node);
    const size_t rows = std::bit_width(used);
    const size_t columns = (places_.size() + nn::kGroup - 1) / nn::kGroup * nn::kGroup;
    ops_.reset();
    const NodeColumns nodes{ops_.matrix(1, columns), ops_.matrix(rows * NodeColumns::kRowsPerAction, columns),
                            ops_.matrix(rows, columns), ops_.matrix(rows, columns)};
    for (size_t i = 0; i < columns; ++i) {
      const Place place = places_[std::min(i, places_.size() - 1)];
      const Node node = at(*place.tree, place.node);
      const ActionSet legal = place.tree->legal(place.node);
      nodes.estimates.data[i] = node.estimate();
      for (int action = 0; action < static_cast<int>(rows); ++action) {
        float* cell = &nodes.actions.row(size_t{NodeColumns::kRowsPerAction} * action)[i];
        cell[NodeColumns::kPrior * columns] = node.prior(action);
        cell[NodeColumns::kLogit * columns] = holds(legal, action) ? node.logit(action) : kNoLogit;
        cell[NodeColumns::kQ * columns] = node.q(action);
        cell[NodeColumns::kVisits * columns] = node.visits(action);
      }
    }
    improve_policies(nodes, settings.exploration);
    return nodes;
  }

  // Logits + sigma(completed Q), in the first column.
  nn::Matrix root_logits(GrowingTree& tree) {
    places_.assign(1, {&tree, 0});
    return improve_places().logits;
  }

  // The root's `count` best actions of these, by noise + logits + sigma(Q).
  ActionSet best_of(GrowingTree& tree, ActionSet among, int count) {
    if (count >= std::popcount(among)) return among;
    const nn::Matrix logits = root_logits(tree);
    const std::vector<float>& noise = roots_[place_of(tree)].noise;
    ActionSet best = 0;
    for (; count > 0; --count)
      best |=
          only(best_action(among & ~best, [&](int action) { return noise[action] + logits.row(action)[0]; }));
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
      const int action = unrolled(open, [&](auto set) {
        return best_action(set, [&](int a) { return static_cast<float>(-root.visits[a]); });
      });
      if (root.visits[action] < root.quota) {
        ++root.visits[action];
        return action;
      }
      root.candidates = best_of(tree, root.candidates, std::max(2, std::popcount(root.candidates) / 2));
      root.quota += share_of_budget(tree, root);
    }
  }

  std::vector<Root> roots_;
  std::vector<Place> places_;
  nn::CpuOps ops_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_gumbel(const PlaySettings& settings, Forest forest,
                                           const nn::Items& items) {
  return std::make_unique<Gumbel>(settings, forest, items);
}

}  // namespace coppice::planning
