// Many decision trees as flat arrays, ordered by depth, so that a network takes one step for each level.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "planning/episode.h"

namespace coppice::training {

struct FlatForest {
  FlatForest(std::span<const planning::Tree* const> trees, planning::Shape problem_shape);

  planning::Shape shape;
  std::vector<int64_t> level_sizes;    // level 0 holds the roots, in the order of the trees
  std::vector<float> observations;     // [nodes, observation size]
  std::vector<float> edge_features;    // [nodes, edge features]
  std::vector<int32_t> parents;        // [nodes]: a place within the level above
  std::vector<int32_t> root_children;  // [trees, actions]: a place within level 1, or -1
  std::vector<float> root_penalties;   // [trees, actions]: 0 for a legal action, or a large negative logit
};

}  // namespace coppice::training
