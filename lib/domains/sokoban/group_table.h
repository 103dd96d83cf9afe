// The exact moves, walking included, that any group of up to four boxes needs to reach goals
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
  static constexpr int kLargest = 4;
  static constexpr int kLargestLesson = 2;
  static constexpr int kDeadlock = 255;  // longer finite distances are stored as 254
  static constexpr int kWholeMove = 4;   // in the costs of a learned bound
  static constexpr int kDearest = 2 * kWholeMove - 1;

  // Of the player's move onto a cell in a direction.
  struct Cost {
    uint8_t walk = 1;
    uint8_t push = 1;
  };
  using Costs = std::vector<std::array<Cost, kDirections>>;
  struct Recipe {
    int group_size;
    Costs costs;  // 1 each, if there are none
    bool keeps_paths = false;
  };
  struct Move {
    Cell onto;
    uint8_t direction;
    bool pushes;
  };

  // Nothing, if the clock passes the deadline first.
  static std::optional<GroupTable> build(const Board& board, Recipe recipe, const Stopwatch& clock,
                                         double deadline);

  // The largest entry over all groups of the boxes, which are on live cells in rising order.
  int bound(std::span<const Cell> boxes, Cell player) const {
    const uint8_t* moves = &moves_[player];
    if (size_ == 2) return most<2>(boxes.data(), boxes.size(), moves);
    if (size_ == 3) return most<3>(boxes.data(), boxes.size(), moves);
    if (size_ == 4) return most<4>(boxes.data(), boxes.size(), moves);
    return most<1>(boxes.data(), boxes.size(), moves);
  }

  // The moves of that entry. It needs keeps_paths, and no deadlock.
  std::vector<Move> hardest_path(const Board& board, std::span<const Cell> boxes, Cell player) const;

  int group_size() const { return size_; }
  size_t bytes() const { return moves_.size(); }

 private:
  static constexpr uint8_t kSolved = 2 * kDirections;

  GroupTable(const Board& board, int group_size);

  template <class Group>
  uint32_t row_of(const Group& group) const {
    uint32_t row = 0;
    for (size_t place = 0; place < group.size(); ++place) row += offsets_[group[place]][place];
    return row;
  }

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
  bool fill(const Board& board, const Costs& costs, const Stopwatch& clock, double deadline);

  int size_;
  // A group's row is the sum of offsets_[cell][place in the group]: the combinatorial number system.
  std::vector<std::array<uint32_t, kLargest>> offsets_;
  std::vector<uint8_t> moves_;  // [group, player]
  std::vector<uint8_t> ways_;   // the same: the direction of the first move, or kSolved
};

// The cost of every move, divided between the boxes' potentials and a group table.
struct Partition {
  int of_boxes(std::span<const Cell> boxes) const {
    int total = -of_goals;
    for (const Cell box : boxes) total += potentials[box];
    return total;
  }

  std::vector<int> potentials;  // by cell
  int of_goals = 0;
  GroupTable::Costs costs;
};

// Moves to larger groups as a search goes on. Each table is built once the search has spent about as
// long as building it takes, so it costs little where it was not needed. Counting expansions instead
// of seconds keeps results repeatable.
class GrowingGroupTable {
 public:
  // A partition gets a table of its own beside the plain one.
  GrowingGroupTable(const search::Limits& limits, const Stopwatch& clock, std::optional<Partition> partition)
      : limits_(limits), clock_(clock), partition_(std::move(partition)) {}

  void count_expansion(const Board& board) {
    if (expansions_++ >= next_review_) review(board);
  }
  // As if the search had gone on for ever.
  void grow_fully(const Board& board);

  const GroupTable* table() const { return tables_.empty() ? nullptr : tables_.data(); }

  // In moves, or kInfinite. It needs a table.
  search::Cost bound(std::span<const Cell> boxes, Cell player) const {
    const int moves = tables_[0].bound(boxes, player);
    if (moves == GroupTable::kDeadlock) return search::kInfinite;
    if (!partition_) return moves;
    const int quarters = partition_->of_boxes(boxes) + tables_[1].bound(boxes, player);
    return std::max(moves, (quarters + GroupTable::kWholeMove - 1) / GroupTable::kWholeMove);
  }

  size_t bytes() const { return tables_.empty() ? 0 : tables_.size() * tables_[0].bytes(); }

 private:
  static constexpr uint64_t kNever = ~uint64_t{0};

  void review(const Board& board);

  search::Limits limits_;
  Stopwatch clock_;
  std::optional<Partition> partition_;
  std::vector<GroupTable> tables_;  // none, or the plain one and the partition's
  uint64_t expansions_ = 0;
  uint64_t next_review_ = 0;
};

}  // namespace coppice::sokoban
