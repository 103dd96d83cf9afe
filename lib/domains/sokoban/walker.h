// How far the player must walk to stand beside each box.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "domains/sokoban/board.h"
#include "domains/sokoban/matching.h"

namespace coppice::sokoban {

class Walker {
 public:
  static constexpr int32_t kUnreached = 1 << 29;

  explicit Walker(const Board& board);

  // Measures walks shorter than the limit. Afterwards steps_to() holds for the cells beside a box.
  void walk(std::span<const Box> boxes, Cell player, int32_t limit);

  // kUnreached for a wall, a box, or a cell out of reach within the limit.
  int32_t steps_to(Cell cell) const { return steps_[slot_[cell]]; }

  // The letters of a shortest walk, which must exist.
  std::string route(std::span<const Box> boxes, Cell from, Cell to);

 private:
  static constexpr size_t kMaxWords = 4;
  using Mask = std::array<uint64_t, kMaxWords>;

  template <size_t kWords>
  void walk_by_bits(std::span<const Box> boxes, Cell player, int32_t limit);
  void walk_by_queue(std::span<const Box> boxes, Cell player, int32_t limit);

  const Board& board_;
  // A board whose bounding box fits kMaxWords words is flooded a whole step at a time. Others use a queue.
  size_t words_ = 0;
  int row_bits_ = 0;
  Mask floor_{};
  Mask has_left_{};
  Mask has_right_{};
  std::vector<Cell> slot_;  // a cell's place in steps_: its bit, if bits are used
  std::vector<int32_t> steps_;
  std::vector<Cell> queue_;
};

}  // namespace coppice::sokoban
