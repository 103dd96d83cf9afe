#pragma once

#include <cstdint>
#include <vector>

#include "planning/episode.h"

namespace coppice::planning {

// A Tree with the links and counts that expansion needs. Equal states are not merged.
class GrowingTree : public Tree {
 public:
  struct Edge {
    int32_t node;
    int32_t action;
  };

  void restart(int actions, ActionSet legal) {
    actions_ = actions;
    legal_actions = legal;
    nodes.assign(1, {-1, -1, 0, false});
    observations.clear();
    children_.assign(actions, -1);
    counts_.assign(1, {legal, legal, 1});
  }

  // Adds the node at the end of an unexpanded edge, and returns it. A terminal node has no legal actions.
  int32_t add(Edge edge, float reward, ActionSet legal) {
    const auto added = static_cast<int32_t>(nodes.size());
    children_[edge.node * actions_ + edge.action] = added;
    nodes.push_back({edge.node, edge.action, reward, legal == 0});
    children_.resize(children_.size() + actions_, -1);
    counts_.push_back({legal, legal, 1});
    for (int32_t node = added; node != 0; node = nodes[node].parent) {
      Counts& above = counts_[nodes[node].parent];
      ++above.size;
      if (counts_[node].open == 0) above.open &= ~(ActionSet{1} << nodes[node].action);
    }
    return added;
  }

  int32_t child(int32_t node, int action) const { return children_[node * actions_ + action]; }  // or -1
  ActionSet legal(int32_t node) const { return counts_[node].legal; }
  // The actions with something left to expand below them.
  ActionSet open(int32_t node) const { return counts_[node].open; }
  // The nodes in a subtree. Each descent adds one, so this is also how often the edge above was taken.
  int32_t visits(int32_t node) const { return node < 0 ? 0 : counts_[node].size; }

 private:
  struct Counts {
    ActionSet legal;
    ActionSet open;
    int32_t size;
  };
  int actions_ = 0;
  std::vector<int32_t> children_;  // [node, action]
  std::vector<Counts> counts_;
};

}  // namespace coppice::planning
