// TSP's learned bound: a network chooses Held and Karp's penalties for PathSpace, which is sound under any.
#pragma once

#include "core/features.h"
#include "core/random.h"
#include "domains/tsp/distances.h"

namespace coppice::tsp {

// A city's neighbours are the eight nearest. The network gives it one number, in typical distances.
BoardFeatures city_features(const Distances& distances);

// In whole ticks, from any numbers at all.
std::vector<Length> penalties_from(const Distances& distances, std::span<const float> numbers);

// The mean bound of states along a good tour, as a share of that tour.
BoundLesson penalty_lesson(Distances distances, Rng& rng);

}  // namespace coppice::tsp
