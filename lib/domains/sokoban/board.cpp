#include "domains/sokoban/board.h"

#include <algorithm>

namespace coppice::sokoban {
namespace {

// Pulls a lone box away from the goal, breadth first, or for a board of pulls pushes it.
void measure_pushes(Board& board, size_t goal, bool of_pulls) {
  const auto distance = [&](Cell cell) -> int32_t& {
    return board.pushes[static_cast<size_t>(cell) * board.goal_stride + goal];
  };
  std::vector<Cell> queue{board.goals[goal]};
  queue.reserve(board.cells);
  distance(queue[0]) = 0;
  for (size_t i = 0; i < queue.size(); ++i) {
    const Cell cell = queue[i];
    board.is_live[cell] = 1;
    for (int direction = 0; direction < kDirections; ++direction) {
      const Cell from = board.next[cell][direction];
      const Cell player = of_pulls ? board.next[cell][direction ^ 2] : board.next[from][direction];
      if (from == board.cells || player == board.cells || distance(from) != Board::kFar) continue;
      distance(from) = distance(cell) + 1;
      queue.push_back(from);
    }
  }
}

}  // namespace

Board::Board(const Level& level) {
  const std::vector<int> squares = level.interior();
  cells = static_cast<int>(squares.size());
  const auto wall = static_cast<Cell>(cells);
  std::vector<Cell> cell_of(level.squares.size(), wall);
  int left = level.width;
  for (Cell cell = 0; cell < wall; ++cell) {
    cell_of[squares[cell]] = cell;
    left = std::min(left, squares[cell] % level.width);
  }

  next.assign(cells + 1, {wall, wall, wall, wall});
  is_goal.resize(cells + 1);
  is_live.resize(cells + 1);
  for (Cell cell = 0; cell < wall; ++cell) {
    const int square = squares[cell];
    for (int d = 0; d < kDirections; ++d) next[cell][d] = cell_of[square + level.offset(d)];
    place.push_back({square % level.width - left, square / level.width - squares[0] / level.width});
    if (level.has(square, Level::kBox)) start_boxes.push_back(cell);
    if (level.has(square, Level::kGoal)) {
      is_goal[cell] = 1;
      goals.push_back(cell);
    }
  }
  start_player = cell_of[level.player];

  goal_stride =
      (static_cast<int>(goals.size()) / kGoalLanes + (goals.size() % kGoalLanes != 0 ? 1 : 0)) * kGoalLanes;
  pushes.assign(static_cast<size_t>(cells) * goal_stride, kFar);
  for (size_t goal = 0; goal < goals.size(); ++goal) measure_pushes(*this, goal, false);
}

Board Board::for_pulling_to(std::span<const Cell> boxes) const {
  Board board = *this;
  board.goals.assign(boxes.begin(), boxes.end());
  std::ranges::fill(board.is_goal, 0);
  std::ranges::fill(board.is_live, 0);
  std::ranges::fill(board.pushes, kFar);
  for (size_t goal = 0; goal < boxes.size(); ++goal) {
    board.is_goal[boxes[goal]] = 1;
    measure_pushes(board, goal, true);
  }
  return board;
}

}  // namespace coppice::sokoban
