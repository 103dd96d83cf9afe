// The pushes that take a lone box to each goal, allowing for the side that the player is on. Board's own
// table lets the player pass through the box.
#pragma once

#include <span>
#include <vector>

#include "domains/sokoban/board.h"

namespace coppice::sokoban {

class LoneBox {
 public:
  explicit LoneBox(const Board& board);

  // As Board::pushes_from(), with the player on the neighbouring cell in that direction.
  std::span<const int32_t> pushes_from(Cell box, int side) const {
    return std::span(pushes_).subspan((static_cast<size_t>(box) * kDirections + side) * stride_, stride_);
  }

 private:
  size_t stride_;
  std::vector<int32_t> pushes_;  // [cells, sides, goal stride]
};

}  // namespace coppice::sokoban
