// What never changes in a level, laid out for search: the interior as numbered cells, and distances.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "domains/sokoban/level.h"

namespace coppice::sokoban {

using Cell = uint16_t;

// Replaces one item of a rising list and keeps the list rising. Returns where the new item is.
template <class T>
size_t move_in_order(std::span<T> items, size_t i, T moved) {
  for (; i > 0 && moved < items[i - 1]; --i) items[i] = items[i - 1];
  for (; i + 1 < items.size() && items[i + 1] < moved; ++i) items[i] = items[i + 1];
  items[i] = moved;
  return i;
}

struct Board {
  // A push distance where there is no way. Any real sum of distances is below half of it.
  static constexpr int32_t kFar = 1 << 28;
  static constexpr int kGoalLanes = 8;

  explicit Board(const Level& level);

  // The board on which pulls take boxes back to these cells, which are then its goals.
  Board for_pulling_to(std::span<const Cell> boxes) const;

  // The fewest pushes that take a lone box from the cell to each goal.
  const int32_t* pushes_from(int cell) const {
    return pushes.data() + static_cast<size_t>(cell) * goal_stride;
  }

  // Cells are the interior squares, numbered row by row. Cell `cells` stands for every wall.
  int cells = 0;
  std::vector<std::array<Cell, kDirections>> next;  // [cells + 1]
  std::vector<std::array<int, 2>> place;            // [cells]: x and y, counted from the least in use
  std::vector<uint8_t> is_goal;                     // [cells + 1]
  std::vector<uint8_t> is_live;                     // [cells + 1]: a box there can still reach a goal
  std::vector<Cell> goals;
  int goal_stride = 0;          // the number of goals, rounded up to whole vectors
  std::vector<int32_t> pushes;  // [cells, goal_stride]

  std::vector<Cell> start_boxes;  // in rising order
  Cell start_player = 0;
};

}  // namespace coppice::sokoban
