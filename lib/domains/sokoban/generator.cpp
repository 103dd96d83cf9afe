// Small levels follow gym-sokoban's distribution. Its depth-first reverse play cannot move many boxes
// off their goals, so crowded levels pull boxes about at random instead.
#include "domains/sokoban/generator.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "core/errors.h"
#include "core/stop.h"

namespace coppice::sokoban {
namespace {

constexpr int kSquaresPerBox = 3;
constexpr int kMostBoxesDepthFirst = 8;

// Walks at random, clearing a small random shape at each step.
Level carve_room(int width, int height, int boxes, Rng& rng) {
  // 3x3 stencils, bit 3 * row + column: two bars, two bends and a square.
  constexpr std::array kShapes{0b000'111'000, 0b010'010'010, 0b010'011'000, 0b011'011'000, 0b010'110'000};
  constexpr std::array<std::array<int, 2>, 4> kHeadings{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Level level{width, height, 0, std::vector<uint8_t>(static_cast<size_t>(width) * height, Level::kWall)};
  int x = 1 + static_cast<int>(rng.below(width - 1));
  int y = 1 + static_cast<int>(rng.below(height - 1));
  auto heading = kHeadings[rng.below(4)];
  const int steps = std::max(17 * (width + height) / 10, width * height / 5);
  const int roomy =
      boxes > kMostBoxesDepthFirst ? std::min(6 * boxes, (width - 2) * (height - 2) * 9 / 10) : 0;
  for (int step = 0, floor = 0; step < steps || floor < std::max(kSquaresPerBox * boxes, roomy); ++step) {
    if (rng.uniform() < 0.35) heading = kHeadings[rng.below(4)];
    x = std::clamp(x + heading[0], 1, width - 2);
    y = std::clamp(y + heading[1], 1, height - 2);
    const int shape = kShapes[rng.below(kShapes.size())];
    for (int bit = 0; bit < 9; ++bit) {
      const int column = x + bit % 3 - 1;
      const int row = y + bit / 3 - 1;
      if ((shape >> bit & 1) == 0 || column < 1 || row < 1 || column > width - 2 || row > height - 2)
        continue;
      floor += level.has(row * width + column, Level::kWall) ? 1 : 0;
      level.squares[row * width + column] = 0;
    }
  }
  level.player = y * width + x;
  return level;
}

Level solved_room(int width, int height, int boxes, Rng& rng) {
  Level level = carve_room(width, height, boxes, rng);
  std::vector<int> floor = level.interior();
  rng.shuffle(floor);
  level.player = floor[boxes];
  for (int box = 0; box < boxes; ++box) level.squares[floor[box]] = Level::kBox | Level::kGoal;
  return level;
}

// Explores backwards, depth first, for the position with the highest score: the pulls that led to it,
// times the boxes' distance from their own goals. Every goal must be uncovered.
class ReversePlay {
 public:
  explicit ReversePlay(const Level& solved) : level_(solved), goal_of_(solved.squares.size()) {
    for (size_t square = 0; square < goal_of_.size(); ++square) {
      goal_of_[square] = static_cast<int>(square);
      covered_ += solved.has(static_cast<int>(square), Level::kBox) ? 1 : 0;
    }
  }

  std::optional<Level> run() {
    explore(kDepth, 0);
    return std::move(best_);
  }

  size_t explored() const { return explored_; }

 private:
  static constexpr int kDepth = 299;
  static constexpr size_t kMostStates = 300'000;

  void explore(int depth_left, int pulls) {  // NOLINT(misc-no-recursion)
    if (depth_left == 0 || explored_ >= kMostStates || !visit()) return;
    if (covered_ == 0 && !level_.has(level_.player, Level::kGoal) && pulls * displacement_ > best_score_) {
      best_score_ = pulls * displacement_;
      best_ = level_;
    }
    const int from = level_.player;
    for (const bool pull : {true, false}) {
      for (const int offset : {-level_.width, level_.width, -1, 1}) {
        const bool box_behind = level_.has(from - offset, Level::kBox);
        if (level_.has(from + offset, Level::kWall | Level::kBox) || (!pull && !box_behind)) continue;
        level_.player = from + offset;
        if (pull && box_behind) {
          move_box(from - offset, from);
          explore(depth_left - 1, pulls + 1);
          move_box(from, from - offset);
        } else {
          explore(depth_left - 1, pulls);
        }
        level_.player = from;
      }
    }
  }

  void move_box(int from, int to) {
    const int goal = goal_of_[to] = goal_of_[from];
    const auto distance = [&, width = level_.width](int square) {
      return std::abs(square % width - goal % width) + std::abs(square / width - goal / width);
    };
    displacement_ += distance(to) - distance(from);
    covered_ += (level_.has(to, Level::kGoal) ? 1 : 0) - (level_.has(from, Level::kGoal) ? 1 : 0);
    level_.squares[from] ^= Level::kBox;
    level_.squares[to] ^= Level::kBox;
    box_hash_ ^= mix_bits(from) ^ mix_bits(to);
  }

  // Adds the position to the set seen, by its hash alone: a collision only skips a candidate.
  bool visit() {
    if (2 * explored_ >= seen_.size()) {
      const std::vector<uint64_t> old = std::exchange(seen_, std::vector<uint64_t>(4 * seen_.size()));
      for (const uint64_t hash : old) {
        if (hash != 0) slot(hash) = hash;
      }
    }
    // Positions that differ only in the player are near each other in the table, as they are in time.
    const uint64_t hash = (box_hash_ + level_.player) | uint64_t{1} << 63;
    if (std::exchange(slot(hash), hash) == hash) return false;
    ++explored_;
    return true;
  }

  uint64_t& slot(uint64_t hash) {
    const size_t mask = seen_.size() - 1;
    size_t index = hash & mask;
    while (seen_[index] != 0 && seen_[index] != hash) index = (index + 1021) & mask;
    return seen_[index];
  }

  Level level_;
  std::vector<int> goal_of_;  // by square: where the box on it started
  int covered_ = 0;
  int displacement_ = 0;
  uint64_t box_hash_ = 0;
  std::vector<uint64_t> seen_ = std::vector<uint64_t>(1024);
  size_t explored_ = 0;
  int best_score_ = 0;
  std::optional<Level> best_;
};

struct Reach {
  size_t squares;
  std::vector<std::array<int, 2>> pulls;  // where the player can stand, and the offset to pull by
};

Reach reach_of(const Level& level) {
  Reach reach{};
  std::vector<uint8_t> seen(level.squares.size());
  std::vector<int> queue{level.player};
  seen[level.player] = 1;
  for (size_t i = 0; i < queue.size(); ++i) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const int offset = level.offset(direction);
      if (level.has(queue[i] + offset, Level::kWall | Level::kBox)) continue;
      if (level.has(queue[i] - offset, Level::kBox)) reach.pulls.push_back({queue[i], offset});
      if (std::exchange(seen[queue[i] + offset], 1) == 0) queue.push_back(queue[i] + offset);
    }
  }
  reach.squares = queue.size();
  return reach;
}

// Drags random boxes a few squares each, favouring those still on goals. Until the last few drags, one
// that would shut the player in is not made, or the play would end there.
void pull_at_random(Level& level, int boxes, Rng& rng) {
  Reach reach = reach_of(level);
  for (int left = 8 * boxes; left > 0 && !reach.pulls.empty(); --left) {
    throw_if_stopped();
    rng.shuffle(reach.pulls);
    const auto on_goal = std::ranges::find_if(
        reach.pulls, [&](auto pull) { return level.has(pull[0] - pull[1], Level::kGoal); });
    const auto [stand, offset] = on_goal != reach.pulls.end() && left % 2 == 0 ? *on_goal : reach.pulls[0];
    Level pulled = level;
    pulled.player = stand;
    for (size_t steps = 1 + rng.below(3);
         steps > 0 && !pulled.has(pulled.player + offset, Level::kWall | Level::kBox); --steps) {
      pulled.squares[pulled.player - offset] ^= Level::kBox;
      pulled.squares[pulled.player] ^= Level::kBox;
      pulled.player += offset;
    }
    Reach after = reach_of(pulled);
    if (left > 2 && (after.pulls.empty() || 10 * after.squares < 9 * reach.squares - 9)) continue;
    level = std::move(pulled);
    reach = std::move(after);
  }
}

}  // namespace

void check_request(int width, int height, int boxes) {
  if (std::min(width, height) < 3 || std::max(width, height) < 5 || std::max(width, height) > kMaxSide) {
    throw UsageError("a {}x{} board is out of range: sizes count the outer wall, and run from 5x3 to {}x{}",
                     width, height, kMaxSide, kMaxSide);
  }
  const int room = std::min(kMaxBoxes, (width - 2) * (height - 2) / kSquaresPerBox);
  if (boxes < 1 || boxes > room) {
    throw UsageError("a {}x{} board takes 1 to {} boxes, not {}", width, height, room, boxes);
  }
}

Level generate(int width, int height, int boxes, Rng& rng) {
  check_request(width, height, boxes);
  size_t explored = 0;
  for (int room = 0; boxes <= kMostBoxesDepthFirst && room < 200 && explored < 1'000'000; ++room) {
    throw_if_stopped();
    ReversePlay play(solved_room(width, height, boxes, rng));
    if (auto level = play.run()) return *std::move(level);
    explored += play.explored();
  }
  // Take a room where three quarters of the boxes left their goals, or else the best of many. A request
  // that passed the check has rooms where some pull is possible, so this ends.
  Level best;
  for (int room = 0; 4 * best.boxes_off_goals() < 3 * boxes && (room < 50 || best.boxes_off_goals() == 0);
       ++room) {
    Level level = solved_room(width, height, boxes, rng);
    pull_at_random(level, boxes, rng);
    if (level.boxes_off_goals() > best.boxes_off_goals()) best = std::move(level);
  }
  return best;
}

}  // namespace coppice::sokoban
