#include "domains/sokoban/features.h"

#include <algorithm>
#include <numeric>

namespace coppice::sokoban {
namespace {

constexpr int kChannels = 10;

}  // namespace

std::vector<int> walking_distances(const Board& board, std::vector<Cell> queue) {
  std::vector<int> steps(board.cells + 1, -1);
  steps[board.cells] = 0;
  for (const Cell source : queue) steps[source] = 0;
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const Cell next : board.next[queue[i]]) {
      if (steps[next] >= 0) continue;
      steps[next] = steps[queue[i]] + 1;
      queue.push_back(next);
    }
  }
  return steps;
}

BoardFeatures board_features(const Board& board) {
  const auto goals = static_cast<float>(std::max<size_t>(board.goals.size(), 1));
  // The distances let a cell know of goals beyond the reach of the convolutions.
  const std::vector<int> nearest_walk = walking_distances(board, board.goals);
  std::vector<int> total_walk(board.cells + 1);
  std::vector<int> farthest_walk(board.cells + 1);
  for (const Cell goal : board.goals) {
    const std::vector<int> steps = walking_distances(board, {goal});
    std::ranges::transform(total_walk, steps, total_walk.begin(), std::plus<>());
    std::ranges::transform(farthest_walk, steps, farthest_walk.begin(), std::ranges::max);
  }

  BoardFeatures features = BoardFeatures::at(board.place);
  features.channels = kChannels;
  features.one_hot_channels = 2;
  features.piece_kinds = kPieceKinds;
  features.goals.emplace(board.goals.begin(), board.goals.end());
  const auto scaled = [](int distance) { return static_cast<float>(distance) / 8; };
  for (int cell = 0; cell < board.cells; ++cell) {
    std::vector<int32_t> pushes(board.pushes_from(cell), board.pushes_from(cell) + board.goals.size());
    std::erase(pushes, Board::kFar);
    std::ranges::sort(pushes);
    const auto reachable = static_cast<float>(pushes.size());
    const std::array<float, kChannels> planes{
        1,
        static_cast<float>(board.is_goal[cell]),
        static_cast<float>(board.is_live[cell]),
        reachable / goals,
        pushes.empty() ? 0 : scaled(pushes[0]),
        pushes.size() < 2 ? 0 : scaled(pushes[1]),
        pushes.empty() ? 0 : scaled(std::reduce(pushes.begin(), pushes.end())) / reachable,
        scaled(nearest_walk[cell]),
        scaled(total_walk[cell]) / goals,
        scaled(farthest_walk[cell]) / 2};
    features.planes.append_range(planes);
  }
  return features;
}

}  // namespace coppice::sokoban
