// Sokoban levels for tests, and a solver that shares no code with the search.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/random.h"
#include "domains/sokoban/level.h"

namespace coppice::test {

// Walls, boxes and goals placed at random, so many levels have no plan. Boxes keep off the rim, where most
// would be stuck from the start.
inline sokoban::Level random_level(int width, int height, int boxes, Rng& rng) {
  using sokoban::Level;
  for (;;) {
    Level level{width, height, 0, std::vector<uint8_t>(static_cast<size_t>(width) * height, Level::kWall)};
    for (int y = 1; y < height - 1; ++y) {
      for (int x = 1; x < width - 1; ++x)
        level.squares[y * width + x] = rng.uniform() < 0.1 ? Level::kWall : 0;
    }
    level.player = (height / 2) * width + width / 2;
    level.squares[level.player] = 0;
    std::vector<int> floor = level.interior();
    rng.shuffle(floor);
    std::vector<int> inner = floor;
    std::erase_if(inner, [&](int square) {
      const int x = square % width;
      const int y = square / width;
      return square == level.player || std::min({x, y, width - 1 - x, height - 1 - y}) < 2;
    });
    if (std::ssize(inner) < boxes) continue;
    rng.shuffle(inner);
    for (int i = 0; i < boxes; ++i) {
      level.squares[floor[i]] |= Level::kGoal;
      level.squares[inner[i]] |= Level::kBox;
    }
    return level;
  }
}

// Breadth-first search over single steps, with no pruning.
inline std::optional<int> fewest_moves(const sokoban::Level& start) {
  const auto key = [](const sokoban::Level& level) {
    return std::string(level.squares.begin(), level.squares.end()) + std::to_string(level.player);
  };
  std::unordered_set<std::string> seen{key(start)};
  std::vector<sokoban::Level> layer{start};
  for (int moves = 0; !layer.empty(); ++moves) {
    std::vector<sokoban::Level> next_layer;
    for (const sokoban::Level& level : layer) {
      if (level.boxes_off_goals() == 0) return moves;
      for (int direction = 0; direction < sokoban::kDirections; ++direction) {
        sokoban::Level next = level;
        next.move(direction);
        if (seen.insert(key(next)).second) next_layer.push_back(std::move(next));
      }
    }
    layer = std::move(next_layer);
  }
  return std::nullopt;
}

}  // namespace coppice::test
