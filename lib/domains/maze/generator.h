#pragma once

#include <string>

#include "core/random.h"

namespace coppice::maze {

// Throws UsageError for a maze that cannot be made.
void check_request(int width, int height, int teleports);

// The text of a maze from its top left to its bottom right. `loops` is the share of inner walls taken out of
// a maze that has one way between any two squares.
std::string generate(int width, int height, double loops, int teleports, Rng& rng);

}  // namespace coppice::maze
