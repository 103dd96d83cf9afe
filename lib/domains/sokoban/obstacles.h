// What stands on each cell, and the boxes that can never move again.
#pragma once

#include "domains/sokoban/board.h"

namespace coppice::sokoban {

class Obstacles {
 public:
  enum Kind : uint8_t { kFree, kBox, kWall };

  explicit Obstacles(const Board& board) : board_(board), kinds_(board.cells + 1, kFree) {
    kinds_[board.cells] = kWall;
  }

  Kind& operator[](Cell cell) { return kinds_[cell]; }

  // Whether the push leaves a group of boxes that can never move again, one of them off its goal.
  bool freezes(Cell from, Cell to) {
    const auto& beside = board_.next[to];
    const int around = kinds_[beside[0]] + kinds_[beside[1]] + kinds_[beside[2]] + kinds_[beside[3]];
    if (around < 3) return false;  // `from` still counts, and a frozen box is held on both axes
    std::swap(kinds_[from], kinds_[to]);
    bool off_goal = false;
    budget_ = 64;
    const bool frozen = is_frozen(to, off_goal);
    std::swap(kinds_[from], kinds_[to]);
    return frozen && off_goal;
  }

 private:
  // A box is frozen if each axis has a wall, two dead cells, or a box that is frozen while this one stays.
  // Running out of budget answers "no", which is always safe.
  bool is_frozen(Cell cell, bool& off_goal) {  // NOLINT(misc-no-recursion)
    if (--budget_ < 0) return false;
    kinds_[cell] = kWall;
    bool any_off_goal = board_.is_goal[cell] == 0;
    bool held = true;
    for (int axis = 0; axis < 2 && held; ++axis) {
      const Cell one = board_.next[cell][axis];
      const Cell other = board_.next[cell][axis ^ 2];
      held = kinds_[one] == kWall || kinds_[other] == kWall ||
             (board_.is_live[one] == 0 && board_.is_live[other] == 0) ||
             (kinds_[one] == kBox && is_frozen(one, any_off_goal)) ||
             (kinds_[other] == kBox && is_frozen(other, any_off_goal));
    }
    kinds_[cell] = kBox;
    off_goal = off_goal || (held && any_off_goal);
    return held;
  }

  const Board& board_;
  std::vector<Kind> kinds_;
  int budget_ = 0;
};

}  // namespace coppice::sokoban
