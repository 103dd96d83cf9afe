// A maze with loops and teleports, and its admissible bound.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::maze {

inline constexpr int kMaxSide = 1024;
inline constexpr int kMaxTeleports = 26;  // pairs

// Moves in the order of their letters. The last four end on the twin of the teleport that they step onto.
inline constexpr int kDirections = 4;
inline constexpr std::string_view kMoveLetters = "udlrUDLR";

struct Square {
  int16_t x;
  int16_t y;

  bool operator==(const Square&) const = default;
  Square beside(int direction) const {
    return {static_cast<int16_t>(x + std::array{0, 0, -1, 1}[direction]),
            static_cast<int16_t>(y + std::array{-1, 1, 0, 0}[direction])};
  }
  int distance_to(Square other) const { return std::abs(x - other.x) + std::abs(y - other.y); }
};

class Grid {
 public:
  // From rows of "#.SG" and letters. Short rows end in wall. Throws DataError unless the maze is well formed.
  explicit Grid(std::string_view text);

  std::string text() const;

  // Also for the squares just outside, which are walls.
  size_t index(Square square) const { return static_cast<size_t>(square.y + 1) * (width + 2) + square.x + 1; }
  size_t indices() const { return marks_.size(); }
  char mark(Square square) const { return marks_[index(square)]; }
  bool is_open(Square square) const { return mark(square) != '#'; }
  bool is_teleport(Square square) const { return mark(square) >= 'a'; }
  Square twin(Square teleport) const {
    const auto& pair = pairs_[mark(teleport) - 'a'];
    return pair[pair[0] == teleport ? 1 : 0];
  }

  // Calls visit(move, square reached) for each legal move.
  template <class Visit>
  void for_each_move(Square from, const Visit& visit) const {
    for (int direction = 0; direction < kDirections; ++direction) {
      const Square to = from.beside(direction);
      if (is_open(to)) visit(direction, to);
      if (is_teleport(to)) visit(direction + kDirections, twin(to));
    }
  }

  // Row by row.
  std::vector<Square> open_squares() const;

  // The fewest moves to the goal if there were no walls: Manhattan distance through the teleports.
  int bound(Square from) const;

  int width = 0;
  int height = 0;
  Square start{};
  Square goal{};

 private:
  struct Shortcut {
    Square teleport;
    int bound_at_twin;
  };

  void find_shortcuts(const std::vector<Square>& teleports);

  std::string marks_;
  std::array<std::array<Square, 2>, kMaxTeleports> pairs_{};
  std::vector<Shortcut> shortcuts_;
};

}  // namespace coppice::maze
