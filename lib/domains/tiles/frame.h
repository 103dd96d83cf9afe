// The board of a sliding-tile puzzle. Inside the domain the goal always has the blank first, so tile t
// belongs on cell t. A puzzle whose goal has it last is that one turned by half a turn.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

namespace coppice::tiles {

inline constexpr int kMaxSide = 64;
inline constexpr int kDirections = 4;  // up, down, left and right; the opposite of d is d ^ 1

using Cell = uint16_t;
// The cell of each tile, the blank's first.
using Places = std::vector<Cell>;

struct Frame {
  int cells() const { return width * height; }
  int distance(int a, int b) const {
    return std::abs(a % width - b % width) + std::abs(a / width - b / width);
  }

  // -1 at the edge.
  int beside(int cell, int direction) const {
    const std::array fits{cell >= width, cell < cells() - width, cell % width != 0, cell % width + 1 < width};
    return fits[direction] ? cell + std::array{-width, width, -1, 1}[direction] : -1;
  }

  int manhattan(std::span<const Cell> places) const {
    int total = 0;
    for (int tile = 1; tile < cells(); ++tile) total += distance(tile, places[tile]);
    return total;
  }

  bool operator==(const Frame&) const = default;
  bool operator<(const Frame& other) const {
    return std::pair(width, height) < std::pair(other.width, other.height);
  }

  int width;
  int height;
};

}  // namespace coppice::tiles
