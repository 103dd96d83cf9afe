// A good tour, found quickly and with no guarantee, to be the search's first incumbent.
#pragma once

#include <functional>

#include "domains/tsp/distances.h"

namespace coppice::tsp {

// Nearest neighbour, then 2-opt, restarted from random double bridges. The tour starts at city 0.
std::vector<City> good_tour(const Distances& distances, const std::function<bool()>& must_stop);

}  // namespace coppice::tsp
