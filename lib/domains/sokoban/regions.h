// The parts into which boxes cut the floor.
#pragma once

#include <optional>

#include "domains/sokoban/matching.h"

namespace coppice::sokoban {

// A box moves one cell from here.
struct Shift {
  Cell from;
  uint8_t direction;
  bool operator==(const Shift&) const = default;
};

class Regions {
 public:
  static constexpr Cell kBox = 0xFFFE;
  static constexpr Cell kWall = 0xFFFF;

  explicit Regions(const Board& board)
      : board_(board), names_(board.cells + 1), stack_(board.cells + 1), marks_(board.cells + 1) {}

  void find(std::span<const Box> boxes);

  // A region is named by its first cell.
  Cell of(Cell cell) const { return names_[cell]; }
  bool is_floor(Cell cell) const { return names_[cell] < kBox; }
  const std::vector<Cell>& all() const { return all_; }

  // A corral is some regions that the player cannot enter, with the boxes around them. Suppose that it is not
  // finished, and that the only pushes of its boxes that could come first are into it and can be made now.
  // Then if there is a plan, one starts with such a push, though it may not be the shortest. Gives the pushes
  // of the corral that has the fewest. With none, there is no plan.
  std::optional<std::vector<Shift>> urgent_pushes(Cell player_region);

 private:
  bool close_corral(Cell first_region, Cell player_region);
  bool is_inside(Cell cell) const { return marks_[cell] == mark_; }
  void take_in(Cell cell);

  const Board& board_;
  std::vector<Cell> names_;
  std::vector<Cell> all_;
  std::vector<Cell> stack_;

  // The corral in hand.
  std::vector<uint64_t> marks_;
  uint64_t mark_ = 0;
  std::vector<Cell> inside_;
  std::vector<Shift> pushes_;
};

}  // namespace coppice::sokoban
