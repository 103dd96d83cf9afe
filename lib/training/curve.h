// What the area-under-the-curve loss needs to know of a search's tree. docs/auc.md derives it.
#pragma once

#include "nn/items.h"
#include "search/labelled_tree.h"

namespace coppice::training {

// For the trees of a mini-batch. Each level's bags hold rows of the level before.
struct Curves {
  // Adds a tree from LabelSettings::whole_search, with at most so many nodes off its plans. Gives the nodes
  // that it uses, which the batch must hold as its states from `first_state` on. There are none without a
  // plan.
  std::vector<int32_t> add(const search::LabelledTree& tree, int32_t first_state, size_t most_nodes,
                           float gap_before_a_plan);

  bool empty() const { return weights.empty(); }

  // Paths, of states: the branch from a plan down to a node off it, or the rest of a plan after a fork.
  nn::Bags paths;
  // Races, each of two paths. The node is expanded before the plan is found if its branch has the lower peak.
  std::vector<int32_t> branches;
  std::vector<int32_t> rests;
  // Waits, of races: those of one plan whose nodes an incumbent leaves. The plan's own nodes come on top.
  nn::Bags waits;
  std::vector<float> plan_lengths;
  // Steps of the curve, of waits: those for the plans that are good enough to make it.
  nn::Bags steps;
  std::vector<float> weights;  // how far each lowers the gap
  // Trees, of steps.
  nn::Bags trees;
};

}  // namespace coppice::training
