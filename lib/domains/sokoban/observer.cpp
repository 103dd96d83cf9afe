#include "domains/sokoban/observer.h"

#include <algorithm>

#include "core/stop.h"

namespace coppice::sokoban {
namespace {

// A matching takes cubic time. With more boxes than this, each counts the pushes to its nearest goal.
constexpr size_t kMostMatched = 24;

float flag(bool value) { return value ? 1 : 0; }
float nearness(int steps) { return steps < 0 ? 0 : 4 / static_cast<float>(4 + steps); }
float often(ptrdiff_t times) { return static_cast<float>(3 * times) / static_cast<float>(times + 2); }

void write_window(const Level& level, float* value) {
  const int column = level.player % level.width;
  const int row = level.player / level.width;
  for (int y = row - Observer::kSight; y <= row + Observer::kSight; ++y) {
    for (int x = column - Observer::kSight; x <= column + Observer::kSight; ++x) {
      const bool inside = x >= 0 && y >= 0 && x < level.width && y < level.height;
      const int flags = inside ? level.squares[y * level.width + x] : uint8_t{Level::kWall};
      *value++ = flag((flags & Level::kWall) == 0);
      *value++ = flag((flags & Level::kGoal) != 0);
      *value++ = flag((flags & Level::kBox) != 0);
    }
  }
}

}  // namespace

Observer::Observer(const Level& start) : board_(start), squares_(start.interior()) {}

// Whether a box that moves so fills a 2x2 block with boxes and walls, not all the boxes being on goals.
bool Observer::freezes(Cell from, Cell to) const {
  for (int d = 0; d < kDirections; ++d) {
    const int turn = (d + 1) % kDirections;
    const Cell ahead = board_.next[to][d];
    const Cell beside = board_.next[to][turn];
    const Cell across = ahead != board_.cells ? board_.next[ahead][turn] : board_.next[beside][d];
    bool full = true;
    bool unfinished = board_.is_goal[to] == 0;
    for (const Cell cell : {ahead, beside, across}) {
      full = full && cell != from && !is_free(cell);
      unfinished = unfinished || (has_box_[cell] != 0 && board_.is_goal[cell] == 0);
    }
    if (full && unfinished) return true;
  }
  return false;
}

// Floods the floor that the player can reach, and then the rest as if there were no boxes.
void Observer::find_sides(Cell player) {
  sides_.assign(board_.cells + 1, -1);
  sides_[player] = sides_[board_.cells] = 0;
  queue_.assign(1, player);
  for (const bool walking : {true, false}) {
    for (size_t i = 0; i < queue_.size(); ++i) {
      for (int d = 0; d < kDirections; ++d) {
        const Cell next = board_.next[queue_[i]][d];
        if (sides_[next] >= 0 || (walking && !is_free(next))) continue;
        sides_[next] = static_cast<int8_t>(d ^ 2);
        queue_.push_back(next);
      }
    }
  }
}

void Observer::face(Cell box, int side) {
  std::ranges::copy(lone_box_.pushes_from(box, side),
                    board_.pushes.data() + static_cast<size_t>(box) * board_.goal_stride);
}

uint16_t Observer::nearest_goal(Cell box) const {
  const int32_t* pushes = board_.pushes_from(box);
  return static_cast<uint16_t>(std::min_element(pushes, pushes + board_.goals.size()) - pushes);
}

void Observer::survey(Cell player, const History& history) {
  throw_if_stopped();
  surveyed_ = history.layouts;
  has_box_.assign(board_.cells + 1, 0);
  for (const Cell box : boxes_) has_box_[box] = 1;
  find_sides(player);
  for (const Cell box : boxes_) face(box, sides_[box]);
  // A goal that is walled off leaves a box too many.
  const bool matches = boxes_.size() <= std::min(kMostMatched, board_.goals.size());
  std::vector<Box> assigned;
  if (matches) assigned = matching_.assign(boxes_);
  for (size_t i = 0; i < boxes_.size() && !matches; ++i)
    assigned.push_back({boxes_[i], nearest_goal(boxes_[i])});
  const bool frozen = std::ranges::any_of(boxes_, [&](Cell box) { return freezes(box, box); });
  bound_ = frozen || boxes_.size() > board_.goals.size() ? Board::kFar : matching_.cost(assigned);

  kinds_.assign(board_.cells, {kNoPush, kNoPush, kNoPush, kNoPush});
  std::vector<Matching::Push> pushes;
  for (int d = 0; d < kDirections; ++d) {
    pushes.clear();
    for (int32_t box = 0; box < std::ssize(assigned); ++box) {
      const auto& next = board_.next[assigned[box].cell];
      if (!is_free(next[d]) || !is_free(next[d ^ 2])) continue;
      face(next[d], d ^ 2);
      pushes.push_back({box, next[d],
                        matches || bound_ == Board::kFar
                            ? Board::kFar
                            : bound_ - matching_.cost({&assigned[box], 1}) +
                                  board_.pushes_from(next[d])[nearest_goal(next[d])]});
    }
    if (matches && bound_ < Board::kFar && !pushes.empty()) matching_.evaluate(assigned, bound_, pushes);
    for (const Matching::Push& push : pushes) {
      const Cell from = assigned[push.box].cell;
      const bool repeated =
          std::ranges::contains(history.layouts, history.after_push(squares_[from], squares_[push.to]));
      const Kind kind = repeated ? kRepeated : push.matching < bound_ ? kCloser : kOther;
      kinds_[board_.next[from][d ^ 2]][d] =
          push.matching > Board::kFar / 2 || freezes(from, push.to) ? kLost : kind;
    }
  }
  for (const Kind kind : {kCloser, kOther, kRepeated}) measure_walks(kind);
}

void Observer::measure_walks(Kind kind) {
  std::vector<int>& steps = walks_[kind];
  steps.assign(board_.cells + 1, -1);
  queue_.clear();
  for (int cell = 0; cell < board_.cells; ++cell) {
    if (!std::ranges::contains(kinds_[cell], kind)) continue;
    steps[cell] = 0;
    queue_.push_back(static_cast<Cell>(cell));
  }
  for (size_t i = 0; i < queue_.size(); ++i) {
    for (const Cell next : board_.next[queue_[i]]) {
      if (steps[next] >= 0 || !is_free(next)) continue;
      steps[next] = steps[queue_[i]] + 1;
      queue_.push_back(next);
    }
  }
}

void Observer::observe(const Level& level, const History& history, std::span<float> observation) {
  const auto player = static_cast<Cell>(std::ranges::lower_bound(squares_, level.player) - squares_.begin());
  if (surveyed_ != history.layouts) {
    boxes_.clear();
    for (int cell = 0; cell < board_.cells; ++cell) {
      if (level.has(squares_[cell], Level::kBox)) boxes_.push_back(static_cast<Cell>(cell));
    }
    survey(player, history);
  }
  write_window(level, observation.data());
  float* value = &observation[kWindowValues];
  for (int d = 0; d < kDirections; ++d) {
    for (const Kind kind : {kCloser, kOther, kRepeated, kLost}) *value++ = flag(kinds_[player][d] == kind);
    *value++ = often(std::ranges::count(history.positions, history.position(level.player + level.offset(d))));
    for (const std::vector<int>& steps : walks_) {
      const int there = steps[board_.next[player][d]];
      *value++ = nearness(there);
      *value++ = flag(there >= 0 && there < steps[player]);
    }
  }
  const auto off_goals = std::ranges::count_if(boxes_, [&](Cell box) { return board_.is_goal[box] == 0; });
  *value++ = 2 * flag(bound_ == Board::kFar);
  *value++ = 2 * nearness(bound_);
  *value++ = often(std::ranges::count(history.layouts, history.layouts.back()) - 1);
  *value++ = 2 * nearness(static_cast<int>(off_goals));
  for (const std::vector<int>& steps : walks_) *value++ = nearness(steps[player]);
}

}  // namespace coppice::sokoban
