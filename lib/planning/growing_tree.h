#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.h"
#include "planning/episode.h"

namespace coppice::planning {

// A Tree with the links and counts that expansion needs. Equal states are not merged.
class GrowingTree : public Tree {
 public:
  struct Edge {
    int32_t node;
    int32_t action;
  };
  struct Rollout {
    float total_reward = 0;
    int steps = 0;
    bool terminal = false;
  };

  GrowingTree(int actions, uint64_t random_key) : rng(random_key), actions_(actions) {}

  // The planner keeps this many values of its own for each node. They start at zero.
  void set_note_size(size_t size) { note_size_ = size; }
  float* notes(int32_t node) { return notes_.data() + node * note_size_; }
  const float* notes(int32_t node) const { return notes_.data() + node * note_size_; }

  // Keeps any observation of the root.
  void restart(ActionSet legal) {
    legal_actions = legal;
    if (!observations.empty()) observations.resize(observations.size() / nodes.size());
    clear_from(0);
    nodes.clear();
    append({-1, -1, 0, false}, legal);
  }

  // Makes a child of the root the root, with all that is below it. Returns the old numbers of the nodes kept.
  std::vector<int32_t> keep_subtree(int32_t root);

  // Adds the node at the end of an unexpanded edge, and returns it. A terminal node has no legal actions.
  int32_t add(Edge edge, float reward, ActionSet legal) {
    const auto added = static_cast<int32_t>(nodes.size());
    children_[edge.node * actions_ + edge.action] = added;
    append({edge.node, edge.action, reward, legal == 0}, legal);
    for (int32_t node = added; legal == 0 && node != 0; node = nodes[node].parent)
      legal = counts_[nodes[node].parent].open &= ~(ActionSet{1} << nodes[node].action);
    for (int32_t node = edge.node; node >= 0; node = nodes[node].parent) ++counts_[node].size;
    return added;
  }

  int32_t newest() const { return static_cast<int32_t>(nodes.size()) - 1; }
  int depth(int32_t node) const {
    int steps = 0;
    for (; node > 0; node = nodes[node].parent) ++steps;
    return steps;
  }
  int32_t child(int32_t node, int action) const { return children_[node * actions_ + action]; }  // or -1
  ActionSet legal(int32_t node) const { return counts_[node].legal; }
  ActionSet expanded(int32_t node) const {
    ActionSet found = 0;
    for (int action = 0; action < actions_; ++action)
      found |= static_cast<ActionSet>(child(node, action) >= 0) << action;
    return found;
  }
  // The actions with something left to expand below them.
  ActionSet open(int32_t node) const { return counts_[node].open; }
  // The nodes in a subtree. Each descent adds one, so this is also how often the edge above was taken.
  int32_t visits(int32_t node) const { return node < 0 ? 0 : counts_[node].size; }

  // Of a tree with nothing left to expand: the root's actions that lead to the highest total reward.
  ActionSet proven_best() const;

  Rng rng;                 // the episode's
  int32_t first_item = 0;  // of its instance, among the forest's
  int budget = 0;
  int spent = 0;  // on this step
  int rollout_length = 0;
  Rollout rollout;  // from the newest node

 private:
  struct Counts {
    ActionSet legal;
    ActionSet open;
    int32_t size;
  };

  // The tables have blank rows beyond the last node, so adding one writes little.
  void append(Node node, ActionSet legal) {
    if (nodes.size() == counts_.size()) add_rows();
    counts_[nodes.size()] = {legal, legal, 1};
    nodes.push_back(node);
  }
  void add_rows();
  void clear_from(size_t node);
  int actions_;
  size_t note_size_ = 0;
  std::vector<int32_t> children_;  // [node, action]
  std::vector<Counts> counts_;
  std::vector<float> notes_;
};

}  // namespace coppice::planning
