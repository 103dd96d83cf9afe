// Many decision trees as flat arrays, ordered by depth, so that a network takes one step for each level.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "planning/episode.h"

namespace coppice::training {

// A tree, and the items of its instance.
struct Decision {
  const planning::Tree* tree;
  const nn::Items* items;
};

struct FlatForest {
  // `drops` is asked for each edge whether to leave it out, with all that is below it. Decisions in a row
  // that are of one instance share its items.
  FlatForest(
      std::span<const Decision> decisions, planning::Shape problem_shape,
      const std::function<bool()>& drops = [] { return false; });

  planning::Shape shape;
  std::vector<int64_t> level_sizes;  // level 0 holds the roots, in the order of the trees
  std::vector<float> observations;   // [nodes, observation size]
  nn::Items items;
  std::vector<int32_t> first_items;    // [nodes]
  std::vector<float> edge_features;    // [nodes, edge features]
  std::vector<int32_t> parents;        // [nodes]: a place within the level above
  std::vector<int32_t> root_children;  // [trees, actions]: a place within level 1, or -1
};

}  // namespace coppice::training
