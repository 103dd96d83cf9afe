// Random solvable levels: carve a room, put the boxes on goals, and play backwards.
#pragma once

#include "core/random.h"
#include "domains/sokoban/level.h"

namespace coppice::sokoban {

// Throws UsageError unless generate() can meet this request. Sizes count the outer wall.
void check_request(int width, int height, int boxes);

Level generate(int width, int height, int boxes, Rng& rng);

}  // namespace coppice::sokoban
