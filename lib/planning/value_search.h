// What AlphaZero and Gumbel AlphaZero share: a prior and a value from the network at each new node, and
// values averaged up the path.
//
// A subtree with nothing left to expand has its exact value. Where a rule prefers such a subtree, it is
// credited with the visit, which costs no transition, and the descent goes on by the best open action.
#pragma once

#include "planning/agent.h"
#include "planning/planners.h"

namespace coppice::planning {

class ValueSearch : public ForestPlanner {
 protected:
  // A node's notes. Values are in the network's units. Q and N are 0 for an action that is not expanded.
  class Node {
   public:
    explicit Node(float* notes) : notes_(notes) {}
    float& estimate() const { return notes_[0]; }  // the network's
    float& total_visits() const { return notes_[1]; }
    float& value() const { return notes_[2]; }
    // The next descent's action, and the one that it would prefer if that were not exhausted.
    float& next() const { return notes_[3]; }
    float& preferred() const { return notes_[4]; }
    float& prior(int action) const { return notes_[size(action)]; }
    float& logit(int action) const { return notes_[size(action) + 1]; }
    float& q(int action) const { return notes_[size(action) + 2]; }
    float& visits(int action) const { return notes_[size(action) + 3]; }
    static size_t size(size_t actions) { return 5 + 4 * actions; }

   private:
    float* notes_;
  };

  ValueSearch(const PlaySettings& settings, Forest forest, const nn::Items& items);

  static Node at(GrowingTree& tree, int32_t node) { return Node(tree.notes(node)); }
  size_t place_of(const GrowingTree& tree) const { return &tree - forest_.data(); }

  // Runs the network on the newest nodes. A first descent through one follows its prior.
  void evaluate(Trees trees);

  // Updates each node above the newest, and calls changed(node, its legal actions). Choosing the next
  // action there, and not during a descent, lets the processor overlap the work of several nodes.
  template <class Changed>
  void back_up(GrowingTree& tree, const Changed& changed) const {
    const float scale = settings.agent->reward_scale;
    const float gamma = settings.agent->gamma;
    float value = at(tree, tree.newest()).value();
    for (int32_t child = tree.newest(); child > 0; child = tree.nodes[child].parent) {
      const Tree::Node edge = tree.nodes[child];
      const Node node = at(tree, edge.parent);
      node.q(edge.action) = scale * edge.reward + gamma * value;
      ++node.visits(edge.action);
      const float share = 1 / (1 + ++node.total_visits());
      unrolled(tree.legal(edge.parent), [&](auto legal) {
        float total = node.estimate();
        for_each_action(legal, [&](int action) { total += node.visits(action) * node.q(action); });
        const bool exact = tree.open(edge.parent) == 0;
        node.value() = value =
            exact ? node.q(best_action(legal, [&](int action) { return node.q(action); })) : total * share;
        if (!exact) changed(edge.parent, legal);
      });
    }
  }

  // The next descent through the node will take the open action of the highest score.
  template <class Set, class Score>
  static void choose_next(GrowingTree& tree, int32_t index, Set legal, const Score& score) {
    const int best = best_action(legal, score);
    const Node node = at(tree, index);
    node.next() = node.preferred() = static_cast<float>(best);
    if (tree.open(index) != legal) node.next() = static_cast<float>(best_action(tree.open(index), score));
  }

  // From this edge down to one that is not expanded.
  static GrowingTree::Edge descend(GrowingTree& tree, GrowingTree::Edge edge) {
    for (int32_t child = 0; (child = tree.child(edge.node, edge.action)) >= 0;) edge = leave(tree, child);
    return edge;
  }

  static GrowingTree::Edge leave(GrowingTree& tree, int32_t index) {
    const Node node = at(tree, index);
    if (node.preferred() != node.next()) {
      ++node.visits(static_cast<int>(node.preferred()));
      ++node.total_visits();
    }
    return {index, static_cast<int>(node.next())};
  }

  const PlaySettings& settings;
  const int actions;

 private:
  Forest forest_;
  NewestStates states_;
  nn::CpuOps ops_;
};

}  // namespace coppice::planning
