// Sokoban's learned bound: a partition of the cost of moves (docs/learned-bounds.md has the proof).
//
// A network gives each cell a slope and each goal a price, and a box's potential is its cheapest way down to
// a goal. Every box counts its potential. What a move costs beyond the most that it could lower one goes to a
// group table. So the boxes outside the hardest group count too, where the plain table leaves them out.
#pragma once

#include "core/features.h"
#include "domains/sokoban/group_table.h"

namespace coppice::sokoban {

BoardFeatures potential_features(const Board& board);

// From any numbers at all.
Partition partition_from(const Board& board, std::span<const float> numbers);

// The mean bound of these states, each the player's cell and then the boxes' in rising order.
BoundLesson potential_lesson(Board board, std::vector<std::vector<Cell>> states);

}  // namespace coppice::sokoban
