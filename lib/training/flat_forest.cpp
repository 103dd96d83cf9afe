#include "training/flat_forest.h"

#include <algorithm>
#include <numeric>

#include "nn/tree_nets.h"

namespace coppice::training {

FlatForest::FlatForest(std::span<const Decision> decisions, planning::Shape problem_shape,
                       const std::function<bool()>& drops)
    : shape(problem_shape) {
  struct Place {
    size_t depth;
    int32_t within_level;  // -1 if dropped
  };
  std::vector<Place> places;
  for (const Decision& decision : decisions) {
    const size_t first = places.size();
    for (const auto& node : decision.tree->nodes) {
      if (node.parent >= 0 && (places[first + node.parent].within_level < 0 || drops())) {
        places.push_back({0, -1});
        continue;
      }
      const size_t depth = node.parent < 0 ? 0 : places[first + node.parent].depth + 1;
      if (depth == level_sizes.size()) level_sizes.push_back(0);
      places.push_back({depth, static_cast<int32_t>(level_sizes[depth]++)});
    }
  }
  std::vector<int64_t> level_starts(level_sizes.size());
  std::exclusive_scan(level_sizes.begin(), level_sizes.end(), level_starts.begin(), int64_t{0});

  const size_t rows = level_starts.back() + level_sizes.back();
  const size_t seen = shape.observation_size;
  const size_t features = nn::edge_feature_count(shape.actions);
  observations.resize(rows * seen);
  edge_features.resize(rows * features);
  parents.resize(rows);
  first_items.resize(rows);
  root_children.assign(decisions.size() * shape.actions, -1);
  int32_t first_item = 0;
  for (size_t t = 0, first = 0; t < decisions.size(); first += decisions[t++].tree->nodes.size()) {
    const planning::Tree& tree = *decisions[t].tree;
    if (t == 0 || decisions[t].items != decisions[t - 1].items)
      first_item = items.append(*decisions[t].items);
    for (size_t i = 0; i < tree.nodes.size(); ++i) {
      const auto& node = tree.nodes[i];
      const Place place = places[first + i];
      if (place.within_level < 0) continue;
      const size_t row = level_starts[place.depth] + place.within_level;
      first_items[row] = first_item;
      std::copy_n(&tree.observations[i * seen], seen, &observations[row * seen]);
      nn::write_edge_features(std::span(edge_features).subspan(row * features, features), node.action,
                              node.reward, node.terminal);
      if (node.parent >= 0) parents[row] = places[first + node.parent].within_level;
      if (node.parent == 0) root_children[t * shape.actions + node.action] = place.within_level;
    }
  }
}

}  // namespace coppice::training
