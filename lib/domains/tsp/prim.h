// The cheapest spanning tree of a table of distances: Prim's algorithm, in vector code.
#pragma once

#include <array>

#include "domains/tsp/distances.h"

namespace coppice::tsp {

using Edge = std::array<City, 2>;

// The edge from a to b weighs scale * distance + penalties[a] + penalties[b] + rule_weight * its rule. All
// are whole numbers, and the sum must stay under 2^53, so that doubles hold it exactly.
struct EdgeWeights {
  const Distances& distances;
  Length scale;
  std::span<const Length> penalties;
  const int8_t* rules;  // [cities, cities], and then Distances::kPadding more
  Length rule_weight;
};

// Sets the edges of the tree over all cities but the first. Ties go to the lower city on every processor.
void span_all_but_first(const EdgeWeights& weights, std::vector<double>& scratch, std::vector<Edge>& edges);

}  // namespace coppice::tsp
