// Boards of any sizes, and states on them, joined into one list of cells and one list of states.
#pragma once

#include <cstdint>
#include <vector>

#include "training/heuristic.h"

namespace coppice::training {

struct BoardBatch {
  static constexpr int kSymmetries = 8;

  // Adds the board, turned and mirrored by one of the square's symmetries; 0 leaves it as it is.
  void add_board(const BoardFeatures& board, int symmetry);
  // Adds a state on the last board added.
  void add_state(const Example& example, size_t state);

  int channels = 0;
  std::vector<float> planes;          // [cells, channels]
  std::vector<int32_t> neighbours;    // [cells, 9]
  std::vector<Piece> pieces;          // of all the states, as rows of the joined piece table
  std::vector<int32_t> piece_starts;  // [states]
  std::vector<float> context;         // [states, context size]
  std::vector<float> targets;         // [states]: cost to go less the base
  std::vector<float> exact;           // [states]: 1, or 0 where the target is a lower bound

 private:
  Piece first_piece_ = 0;
};

}  // namespace coppice::training
