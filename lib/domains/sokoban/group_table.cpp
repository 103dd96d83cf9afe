#include "domains/sokoban/group_table.h"

#include <algorithm>

#include "core/stop.h"

namespace coppice::sokoban {
namespace {

double choose(int64_t from, int count) {
  double ways = 1;
  for (int i = 0; i < count; ++i) ways = ways * static_cast<double>(from - i) / (i + 1);
  return ways;
}

// A table's size in bytes, which the time to build it follows.
double entries(const Board& board, int group_size) {
  return choose(std::ranges::count(board.is_live, 1), group_size) * board.cells;
}

bool is_past(const Stopwatch& clock, double deadline) {
  throw_if_stopped();
  return clock.seconds() >= deadline;
}

// Without branches, which would be taken at random.
template <size_t kSize>
bool holds(const std::array<Cell, kSize>& group, Cell cell) {
  bool found = false;
  for (const Cell box : group) found |= box == cell;
  return found;
}

template <size_t kSize>
std::vector<std::array<Cell, kSize>> groups_of(std::span<const Cell> cells) {
  std::vector<std::array<Cell, kSize>> groups;
  std::vector<uint8_t> chosen(cells.size());
  std::fill_n(chosen.begin(), kSize, 1);
  do {
    auto& group = groups.emplace_back();
    for (size_t i = 0, place = 0; place < kSize; ++i) {
      if (chosen[i] != 0) group[place++] = cells[i];
    }
  } while (std::ranges::prev_permutation(chosen).found);
  return groups;
}

}  // namespace

void GrowingGroupTable::review(const Board& board) {
  constexpr double kAlwaysWorthIt = 1 << 15;
  constexpr double kEntriesPerExpansion = 128;
  constexpr double kSoonerIfLearned = 4;  // since a larger group then gains more
  constexpr double kMostEntries = 1 << 26;
  constexpr double kMostGroupsPerState = 500;

  // A single box adds little to the matching, unless the others' potentials come on top.
  const int size = !tables_.empty() ? tables_[0].group_size() + 1 : partition_ ? 1 : 2;
  std::vector<GroupTable::Costs> all(1);
  if (partition_) all.push_back(partition_->costs);
  const double cost = entries(board, size);
  const auto boxes = std::ssize(board.goals);
  next_review_ = kNever;
  // A group of all the boxes would solve the level from every position, not just this one.
  if (size > GroupTable::kLargest || size >= boxes || choose(boxes, size) > kMostGroupsPerState ||
      cost > kMostEntries ||
      cost * static_cast<double>(all.size()) > static_cast<double>(limits_.bytes) / 8) {
    return;
  }
  const bool at_once = size <= 2 && cost <= kAlwaysWorthIt;
  if (const auto due =
          static_cast<uint64_t>(cost / kEntriesPerExpansion / (partition_ ? kSoonerIfLearned : 1));
      !at_once && expansions_ < due) {
    next_review_ = due;
    return;
  }
  std::vector<GroupTable> larger;
  for (GroupTable::Costs& costs : all) {
    auto built = GroupTable::build(board, {size, std::move(costs)}, clock_, limits_.seconds);
    if (!built) return;
    larger.push_back(*std::move(built));
  }
  tables_ = std::move(larger);
  next_review_ = expansions_;
}

void GrowingGroupTable::grow_fully(const Board& board) {
  while (next_review_ != kNever) {
    expansions_ = next_review_;
    review(board);
  }
}

std::optional<GroupTable> GroupTable::build(const Board& board, Recipe recipe, const Stopwatch& clock,
                                            double deadline) {
  GroupTable table(board, recipe.group_size);
  if (recipe.costs.empty()) recipe.costs.resize(board.cells);
  if (recipe.keeps_paths) table.ways_.resize(table.moves_.size());
  constexpr std::array kFills{&GroupTable::fill<1>, &GroupTable::fill<2>, &GroupTable::fill<3>,
                              &GroupTable::fill<4>};
  if (!(table.*kFills[recipe.group_size - 1])(board, recipe.costs, clock, deadline)) return std::nullopt;
  return table;
}

std::vector<GroupTable::Move> GroupTable::hardest_path(const Board& board, std::span<const Cell> boxes,
                                                       Cell player) const {
  static_assert(kLargestLesson == 2);
  std::vector<Cell> group;
  const auto choose_from = [&](const auto& groups) {
    const auto hardest =
        std::ranges::max(groups, {}, [&](const auto& some) { return moves_[row_of(some) + player]; });
    group.assign(hardest.begin(), hardest.end());
  };
  size_ == 1 ? choose_from(groups_of<1>(boxes)) : choose_from(groups_of<2>(boxes));
  std::vector<Move> path;
  for (uint8_t way = 0; (way = ways_[row_of(group) + player]) != kSolved;) {
    const auto pushed = std::ranges::find(group, player = board.next[player][way]);
    path.push_back({player, way, pushed != group.end()});
    if (pushed != group.end())
      move_in_order(std::span(group), pushed - group.begin(), board.next[player][way]);
  }
  return path;
}

GroupTable::GroupTable(const Board& board, int group_size)
    : size_(group_size),
      offsets_(board.cells),
      moves_(static_cast<size_t>(entries(board, size_)), kDeadlock) {
  for (int cell = 0, rank = 0; cell < board.cells; rank += board.is_live[cell++]) {
    for (int place = 0; place < size_; ++place) {
      offsets_[cell][place] = static_cast<uint32_t>(choose(rank, place + 1) * board.cells);
    }
  }
}

// Dial's algorithm, backwards from every group of goals.
template <size_t kSize>
bool GroupTable::fill(const Board& board, const Costs& costs, const Stopwatch& clock, double deadline) {
  using Group = std::array<Cell, kSize>;
  struct State {
    Group group;
    Cell player;
  };
  constexpr size_t kRing = kDearest + 1;
  std::array<std::vector<State>, kRing> layers;
  std::vector<State> layer;
  int now = 0;
  uint8_t* const table = moves_.data();
  uint8_t* const ways = ways_.empty() ? nullptr : ways_.data();
  const auto reach = [&](uint32_t row, const Group& group, Cell player, int way, int cost) {
    const int total = std::min(now + cost, kDeadlock - 1);
    if (table[row + player] <= total) return;
    table[row + player] = total;
    if (ways != nullptr) ways[row + player] = way;
    layers[total % kRing].push_back({group, player});
  };

  for (const Group& group : groups_of<kSize>(board.goals)) {
    for (int player = 0; player < board.cells; ++player) {
      if (!holds(group, player)) reach(row_of(group), group, player, kSolved, 0);
    }
  }
  for (size_t visited = 0; !std::ranges::all_of(layers, [](const auto& some) { return some.empty(); });) {
    while (layers[now % kRing].empty()) ++now;
    layer.clear();
    layer.swap(layers[now % kRing]);
    for (const State& state : layer) {
      if (++visited % 4096 == 0 && is_past(clock, deadline)) return false;
      const uint32_t row = row_of(state.group);
      if (table[row + state.player] != now) continue;
      const auto beside = board.next[state.player];
      const auto onto = costs[state.player];
      for (int direction = 0; direction < kDirections; ++direction) {
        const Cell before = beside[direction];
        if (before == board.cells || holds(state.group, before)) continue;
        reach(row, state.group, before, direction ^ 2, onto[direction ^ 2].walk);
        if (!holds(state.group, beside[direction ^ 2])) continue;
        Group pulled = state.group;
        move_in_order(std::span<Cell>(pulled),
                      std::ranges::find(pulled, beside[direction ^ 2]) - pulled.begin(), state.player);
        reach(row_of(pulled), pulled, before, direction ^ 2, onto[direction ^ 2].push);
      }
    }
  }
  return true;
}

}  // namespace coppice::sokoban
