#pragma once

#include <algorithm>
#include <functional>
#include <memory>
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

  size_t bytes() const {
    return states.capacity() * sizeof(State) + pieces.capacity() * sizeof(Piece) +
           board.cells * (sizeof(float) * board.channels + sizeof(int32_t) * (BoardFeatures::kStencil + 3));
  }

  BoardFeatures board;
  std::vector<State> states;
  std::vector<Piece> pieces;  // [states, pieces per state]
};

// Examples that need not all be in memory. Any thread may ask for one.
struct Examples {
  size_t size;
  std::function<std::shared_ptr<const Example>(size_t index)> at;
};

}  // namespace coppice::training
