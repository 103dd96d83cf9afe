#include "domains/sokoban/regions.h"

#include <algorithm>
#include <utility>

namespace coppice::sokoban {

void Regions::find(std::span<const Box> boxes) {
  constexpr Cell kUnnamed = kBox - 1;
  std::ranges::fill(names_, kUnnamed);
  names_[board_.cells] = kWall;
  for (const Box& box : boxes) names_[box.cell] = kBox;
  all_.clear();
  for (Cell first = 0; first < board_.cells; ++first) {
    if (names_[first] != kUnnamed) continue;
    all_.push_back(names_[first] = stack_[0] = first);
    for (size_t head = 0, tail = 1; head < tail; ++head) {
      for (const Cell next : board_.next[stack_[head]]) {
        const bool is_new = names_[next] == kUnnamed;
        names_[next] = is_new ? first : names_[next];
        stack_[tail] = next;
        tail += is_new ? 1 : 0;
      }
    }
  }
}

void Regions::take_in(Cell cell) {
  if (names_[cell] != kWall && std::exchange(marks_[cell], mark_) != mark_) inside_.push_back(cell);
}

// Grows the corral by whatever stands in the way of a push, until it is closed or a box can be pushed outside
// it.
bool Regions::close_corral(Cell first_region, Cell player_region) {
  ++mark_;
  inside_.clear();
  pushes_.clear();
  take_in(first_region);
  bool has_work = false;
  for (size_t i = 0; i < inside_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    const Cell cell = inside_[i];
    has_work = has_work || is_floor(cell) == (board_.is_goal[cell] != 0);
    for (uint8_t direction = 0; direction < kDirections; ++direction) {
      const Cell to = board_.next[cell][direction];
      const Cell stand = board_.next[cell][direction ^ 2];
      if (is_floor(cell)) {
        take_in(to);
      } else if (board_.is_live[to] == 0 || names_[stand] == kWall || is_inside(stand) ||
                 (is_inside(to) && !is_floor(to))) {
        continue;
      } else if (names_[stand] != player_region) {
        take_in(stand);
      } else if (names_[to] == player_region) {
        return false;
      } else {
        take_in(to);
        if (is_floor(to)) pushes_.push_back({cell, direction});
      }
    }
  }
  return has_work;
}

std::optional<std::vector<Shift>> Regions::urgent_pushes(Cell player_region) {
  std::optional<std::vector<Shift>> best;
  for (const Cell region : all_) {
    if (region != player_region && close_corral(region, player_region) &&
        (!best || pushes_.size() < best->size()))
      best = pushes_;
  }
  return best;
}

}  // namespace coppice::sokoban
