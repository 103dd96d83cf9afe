#pragma once

#include "domains/scene.h"
#include "domains/tsp/problem.h"

namespace coppice::tsp {

// The cities, the tour, and a marker that travels it. Cities without coordinates stand in a circle.
Scene draw(const Problem& problem, std::span<const City> tour);

}  // namespace coppice::tsp
