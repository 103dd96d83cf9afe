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
 public:
  void update(Trees trees) final;

 protected:
  // A node's notes. Values are in the network's units. Q and N are 0 for an action that is not expanded.
  class Node {
   public:
    Node(float* notes, int actions) : notes_(notes), actions_(actions) {}
    float& estimate() const { return notes_[0]; }  // the network's
    float& total_visits() const { return notes_[1]; }
    float& value() const { return notes_[2]; }
    float& prior(int action) const { return notes_[3 + action]; }
    float& logit(int action) const { return notes_[3 + actions_ + action]; }
    float& q(int action) const { return notes_[3 + 2 * actions_ + action]; }
    float& visits(int action) const { return notes_[3 + 3 * actions_ + action]; }
    static size_t size(int actions) { return 3 + 4 * actions; }

   private:
    float* notes_;
    int actions_;
  };

  ValueSearch(const PlaySettings& settings, Forest forest);

  Node at(GrowingTree& tree, int32_t node) const { return {tree.notes(node), actions}; }
  size_t place_of(const GrowingTree& tree) const { return &tree - forest_.data(); }

  // The open action of the highest score, after crediting a better one that is exhausted.
  template <class Score>
  int follow(GrowingTree& tree, int32_t node, const Score& score) const {
    const int best = best_action(tree.legal(node), score);
    if (holds(tree.open(node), best)) return best;
    const int open = best_action(tree.open(node), score);
    ++at(tree, node).visits(best);
    ++at(tree, node).total_visits();
    return open;
  }

  // From the root by choose(node), to an edge that is not expanded.
  template <class Choose>
  static GrowingTree::Edge descend(const GrowingTree& tree, const Choose& choose) {
    for (int32_t node = 0;;) {
      const int action = choose(node);
      if (tree.child(node, action) < 0) return {node, action};
      node = tree.child(node, action);
    }
  }

  const PlaySettings& settings;
  const int actions;

 private:
  void back_up(GrowingTree& tree) const;

  Forest forest_;
  nn::CpuOps ops_;
};

}  // namespace coppice::planning
