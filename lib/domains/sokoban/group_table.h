// The exact moves, walking included, that any group of two, three or four boxes needs to reach goals
// with the other boxes removed. Removing boxes only frees squares, so the largest entry over a state's
// groups is admissible, and a group that cannot be solved is a deadlock.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "domains/sokoban/board.h"
#include "search/settings.h"

namespace coppice::sokoban {

class GroupTable {
 public:
  static constexpr int kSmallest = 2;
  static constexpr int kLargest = 4;
  static constexpr int kDeadlock = 255;  // longer finite distances are stored as 254

  // Nothing, if the clock passes the deadline first.
  static std::optional<GroupTable> build(const Board& board, int group_size, const Stopwatch& clock,
                                         double deadline);

  // The largest entry over all groups of the boxes, which are on live cells in rising order.
  int bound(std::span<const Cell> boxes, Cell player) const {
    const uint8_t* moves = &moves_[player];
    if (size_ == 2) return most<2>(boxes.data(), boxes.size(), moves);
    if (size_ == 3) return most<3>(boxes.data(), boxes.size(), moves);
    return most<4>(boxes.data(), boxes.size(), moves);
  }

  int group_size() const { return size_; }
  size_t bytes() const { return moves_.size(); }

 private:
  GroupTable(const Board& board, int group_size);

  // Over each way to choose the group's first kLeft members from the first `count` boxes.
  template <int kLeft>
  uint8_t most(const Cell* boxes, size_t count, const uint8_t* moves) const {
    if constexpr (kLeft == 0) {
      return *moves;
    } else {
      uint8_t found = 0;
      for (size_t i = kLeft - 1; i < count; ++i) {
        found = std::max(found, most<kLeft - 1>(boxes, i, moves + offsets_[boxes[i]][kLeft - 1]));
      }
      return found;
    }
  }

  template <size_t kSize>
  bool fill(const Board& board, const Stopwatch& clock, double deadline);

  int size_;
  // A group's row is the sum of offsets_[cell][place in the group]: the combinatorial number system.
  std::vector<std::array<uint32_t, kLargest>> offsets_;
  std::vector<uint8_t> moves_;  // [group, player]
};

// Moves to larger groups as a search goes on. Each table is built once the search has spent about as
// long as building it takes, so it costs little where it was not needed. Counting expansions instead
// of seconds keeps results repeatable.
class GrowingGroupTable {
 public:
  GrowingGroupTable(const search::Limits& limits, const Stopwatch& clock) : limits_(limits), clock_(clock) {}

  void count_expansion(const Board& board) {
    if (expansions_++ >= next_review_) review(board);
  }

  const GroupTable* table() const { return table_ ? &*table_ : nullptr; }
  size_t bytes() const { return table_ ? table_->bytes() : 0; }

 private:
  void review(const Board& board);

  search::Limits limits_;
  Stopwatch clock_;
  std::optional<GroupTable> table_;
  uint64_t expansions_ = 0;
  uint64_t next_review_ = 0;
};

}  // namespace coppice::sokoban
