// What a planning network sees of a Sokoban state. Its size does not depend on the board's.
//
// It has three parts: the squares around the player, what lies in each direction however far away, and a
// summary. A push is "closer" if it lowers the cheapest matching of lone boxes to goals, "lost" if it is a
// simple deadlock, and "repeated" if the boxes have stood so before. Without that memory, a greedy policy
// that errs repeats itself for ever.
#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "domains/sokoban/lone_box.h"
#include "domains/sokoban/matching.h"

namespace coppice::sokoban {

// Hashes of what has been seen on the way to a state.
struct History {
  std::vector<uint64_t> layouts{0};  // of the boxes; the last is the present one
  std::vector<uint32_t> positions;   // of the boxes and the player, before each step

  uint64_t after_push(int from, int to) const { return layouts.back() ^ mix_bits(from) ^ mix_bits(to); }
  uint32_t position(int player) const { return static_cast<uint32_t>(mix_bits(layouts.back() + player)); }
};

class Observer {
 public:
  static constexpr int kSight = 2;
  static constexpr int kWindowValues = 3 * (2 * kSight + 1) * (2 * kSight + 1);
  static constexpr int kDirectionValues = 11;
  static constexpr int kSummaryValues = 7;
  static constexpr int kSize = kWindowValues + kDirections * kDirectionValues + kSummaryValues;

  explicit Observer(const Level& start);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  ~Observer() = default;

  // Of any state that the start can lead to.
  void observe(const Level& level, const History& history, std::span<float> observation);

 private:
  enum Kind : uint8_t { kCloser, kOther, kRepeated, kLost, kNoPush };

  // What walking does not change.
  void survey(Cell player, const History& history);
  void find_sides(Cell player);
  void face(Cell box, int side);
  uint16_t nearest_goal(Cell box) const;
  bool freezes(Cell from, Cell to) const;
  void measure_walks(Kind kind);
  bool is_free(Cell cell) const { return cell != board_.cells && has_box_[cell] == 0; }

  Board board_;  // face() rewrites its pushes, which the matching reads
  LoneBox lone_box_{board_};
  Matching matching_{board_};
  std::vector<int> squares_;  // [cells]

  std::vector<uint64_t> surveyed_;  // the layouts of the history that the rest is for
  std::vector<Cell> boxes_;
  std::vector<uint8_t> has_box_;                      // [cells + 1]
  std::vector<int8_t> sides_;                         // [cells + 1]: towards the player
  int32_t bound_ = 0;                                 // Board::kFar in a deadlock
  std::vector<std::array<Kind, kDirections>> kinds_;  // [cells]: of the push from there
  std::array<std::vector<int>, kLost> walks_;         // [kind, cells + 1]: steps to such a push, or -1
  std::vector<Cell> queue_;
};

}  // namespace coppice::sokoban
