#include "domains/maze/generator.h"

#include <algorithm>

#include "core/errors.h"
#include "domains/maze/grid.h"

namespace coppice::maze {
namespace {

using Rows = std::vector<std::string>;

char& mark(Rows& rows, Square square) { return rows[square.y][square.x]; }

// Depth first, between the squares at odd places. Both sizes are odd.
Rows carve(int width, int height, Rng& rng) {
  Rows rows(height, std::string(width, '#'));
  std::vector<Square> path{{static_cast<int16_t>(1 + 2 * rng.below(width / 2)),
                            static_cast<int16_t>(1 + 2 * rng.below(height / 2))}};
  mark(rows, path[0]) = '.';
  while (!path.empty()) {
    std::array<int, kDirections> ways{};
    size_t count = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      const Square to = path.back().beside(direction).beside(direction);
      if (to.x > 0 && to.y > 0 && to.x < width && to.y < height && mark(rows, to) == '#')
        ways[count++] = direction;
    }
    if (count == 0) {
      path.pop_back();
      continue;
    }
    const int direction = ways[rng.below(count)];
    const Square door = path.back().beside(direction);
    mark(rows, door) = mark(rows, path.emplace_back(door.beside(direction))) = '.';
  }
  return rows;
}

}  // namespace

void check_request(int width, int height, int teleports) {
  if (std::min(width, height) < 3 || std::max(width, height) < 5 || std::max(width, height) > kMaxSide) {
    throw UsageError(
        "a {0}x{1} maze is out of range: sizes count the outer wall, and run from 5x3 to {2}x{2}", width,
        height, kMaxSide);
  }
  const int carved = 2 * ((width - 1) / 2) * ((height - 1) / 2) - 1;
  const int room = std::min(kMaxTeleports, (carved - 2) / 2);
  if (teleports > room)
    throw UsageError("a {}x{} maze takes at most {} pairs of --teleports, not {}", width, height, room,
                     teleports);
}

std::string generate(int width, int height, double loops, int teleports, Rng& rng) {
  check_request(width, height, teleports);
  Rows rows = carve(width - 1 + width % 2, height - 1 + height % 2, rng);
  // An even size doubles a line of walls and doors, which makes no loop. The narrowest have only the outer
  // wall.
  const auto doubled = [&](int size) {
    return size < 6 ? size - 2 : 2 + 2 * static_cast<int>(rng.below(size / 2 - 2));
  };
  if (height % 2 == 0) {
    const int y = doubled(height);
    rows.insert(rows.begin() + y, std::string(rows[y]));
  }
  if (width % 2 == 0) {
    const int x = doubled(width);
    for (std::string& row : rows) row.insert(x, 1, row[x]);
  }

  std::vector<Square> carved;  // all connected
  for (Square at{1, 1}; at.y + 1 < height; ++at.y) {
    for (at.x = 1; at.x + 1 < width; ++at.x) {
      if (mark(rows, at) == '.') carved.push_back(at);
      if (rng.uniform() < loops) mark(rows, at) = '.';
    }
  }
  const Square start = carved.front();
  const Square goal = carved.back();
  mark(rows, start) = 'S';
  mark(rows, goal) = 'G';
  // A teleport beside the start or the goal would leave a large maze with a plan of a few moves.
  carved = {carved.begin() + 1, carved.end() - 1};
  rng.shuffle(carved);
  std::ranges::stable_partition(carved, [&](Square at) {
    return 3 * std::min(at.distance_to(start), at.distance_to(goal)) >= start.distance_to(goal);
  });
  for (int i = 0; i < 2 * teleports; ++i) mark(rows, carved[i]) = static_cast<char>('a' + i / 2);

  std::string text;
  for (const std::string& row : rows) (text += row) += '\n';
  return text;
}

}  // namespace coppice::maze
