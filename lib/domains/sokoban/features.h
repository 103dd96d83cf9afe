// Sokoban as a heuristic network sees it.
#pragma once

#include "core/features.h"
#include "domains/sokoban/board.h"

namespace coppice::sokoban {

inline constexpr int kPieceKinds = 2;

inline Piece box_piece(Cell cell) { return cell * kPieceKinds; }
inline Piece player_piece(Cell cell) { return cell * kPieceKinds + 1; }
inline Cell cell_of(Piece piece) { return static_cast<Cell>(piece / kPieceKinds); }

BoardFeatures board_features(const Board& board);

// Steps from the nearest of the queue's cells to each cell, ignoring boxes.
std::vector<int> walking_distances(const Board& board, std::vector<Cell> queue);

}  // namespace coppice::sokoban
