// A Sokoban level and its rules, in the plainest form. Replay and episodes use this; search has its own.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::sokoban {

inline constexpr int kMaxSide = 255;
inline constexpr int kMaxBoxes = 1000;

// Directions in the order of their letters. The opposite of d is d ^ 2.
inline constexpr int kDirections = 4;
inline constexpr std::string_view kStepLetters = "lurd";
inline constexpr std::string_view kPushLetters = "LURD";

struct Level {
  enum Flag : uint8_t { kWall = 1, kGoal = 2, kBox = 4 };
  enum class Move { kBlocked, kWalk, kPush };

  int width = 0;
  int height = 0;
  int player = 0;
  std::vector<uint8_t> squares;  // flags, row by row

  // From rows of "#@+$*. " split by newlines. Throws DataError unless the level is well formed.
  static Level parse(std::string_view text);

  // The same for equal levels however they were indented or padded.
  std::string text() const;

  bool has(int square, int flags) const { return (squares[square] & flags) != 0; }
  int offset(int direction) const { return std::array{-1, -width, 1, width}[direction]; }
  int boxes_off_goals() const;

  // The squares that the player could reach if there were no boxes, in rising order.
  std::vector<int> interior() const;

  Move try_move(int direction) const {
    const int ahead = player + offset(direction);
    if (!has(ahead, kBox)) return has(ahead, kWall) ? Move::kBlocked : Move::kWalk;
    return has(ahead + offset(direction), kWall | kBox) ? Move::kBlocked : Move::kPush;
  }
  Move move(int direction);
};

}  // namespace coppice::sokoban
