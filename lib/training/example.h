#pragma once

#include <algorithm>
#include <vector>

#include "core/errors.h"
#include "search/labelled_tree.h"

namespace coppice::training {

// One instance and its labelled tree.
struct Example {
  struct State {
    int32_t parent;
    float g;
    float base;
    float cost_to_go;
    search::Knowledge knowledge;

    bool is_exact() const {
      return knowledge == search::Knowledge::kOnPlan || knowledge == search::Knowledge::kExact;
    }
  };

  // Throws DataError if a piece is not on it.
  void set_board(BoardFeatures features) {
    board = std::move(features);
    const auto on_board = [&](Piece piece) { return piece >= 0 && piece < board.cells * board.piece_kinds; };
    if (!std::ranges::all_of(pieces, on_board)) throw DataError("the labelled tree is malformed");
  }

  BoardFeatures board;
  std::vector<State> states;
  std::vector<Piece> pieces;  // [states, pieces per state]
};

}  // namespace coppice::training
