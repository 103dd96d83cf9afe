#pragma once

#include <vector>

#include "core/features.h"
#include "core/random.h"
#include "domains/sokoban/board.h"

namespace coppice::sokoban {

// The states along random pulls, from every box on a goal. In each the player stands as a push would have
// left them, if there is such a push, since search sees no other states. 0 pulls means 10 for each box.
std::vector<std::vector<Piece>> pull_from_goal(const Board& board, int pulls, Rng& rng);

}  // namespace coppice::sokoban
