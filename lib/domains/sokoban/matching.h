// The matching bound: the fewest pushes if boxes never hindered each other and each took its own goal.
//
// A layout keeps its cheapest assignment. Let detour(g, t) be the least extra cost of a chain in which
// the box assigned to g takes another goal, that goal's box another, and so on until t is taken. When
// the box assigned to t moves to a cell c, the new optimum is
//   old - pushes(old cell, t) + min over g of (pushes(c, g) + detour(g, t)),
// so one table of detours gives the exact bound of every successor in one vector operation each.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "domains/sokoban/board.h"

namespace coppice::sokoban {

struct Box {
  Cell cell;
  uint16_t goal;  // its index in Board::goals

  bool operator<(const Box& other) const { return cell < other.cell; }
};

class Matching {
 public:
  struct Push {
    int32_t box;  // index in the layout
    Cell to;
    int32_t matching;  // the result
  };

  explicit Matching(const Board& board);

  // Finds the cheapest assignment of boxes on these cells.
  std::vector<Box> assign(std::span<const Cell> cells);

  // Makes the assignment the cheapest again, after only the given box has moved.
  void repair(std::span<Box> boxes, size_t moved);

  // The assignment's pushes, or Board::kFar if a box cannot reach its goal.
  int32_t cost(std::span<const Box> boxes) const;

  // Sets each push's matching, which is above Board::kFar / 2 where none exists. The layout's own
  // assignment must be the cheapest, at the given finite cost.
  void evaluate(std::span<const Box> boxes, int32_t cost, std::span<Push> pushes);

 private:
  const Board& board_;
  std::vector<int32_t> workspace_;
  std::vector<int64_t> detour_;
  std::vector<size_t> displaces_;
};

}  // namespace coppice::sokoban
