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

// Without branches, which would be taken at random.
template <size_t kSize>
bool holds(const std::array<Cell, kSize>& group, Cell cell) {
  bool found = false;
  for (const Cell box : group) found |= box == cell;
  return found;
}

template <size_t kSize>
std::vector<std::array<Cell, kSize>> groups_of(const std::vector<Cell>& cells) {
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
  constexpr double kMostEntries = 1 << 26;
  constexpr double kMostGroupsPerState = 500;

  const int size = table_ ? table_->group_size() + 1 : GroupTable::kSmallest;
  const double cost = entries(board, size);
  const auto boxes = std::ssize(board.goals);
  next_review_ = std::numeric_limits<uint64_t>::max();
  // A group of all the boxes would solve the level from every position, not just this one.
  if (size > GroupTable::kLargest || size >= boxes || choose(boxes, size) > kMostGroupsPerState ||
      cost > std::min(kMostEntries, static_cast<double>(limits_.bytes) / 8)) {
    return;
  }
  const bool at_once = !table_ && cost <= kAlwaysWorthIt;
  if (const auto due = static_cast<uint64_t>(cost / kEntriesPerExpansion); !at_once && expansions_ < due) {
    next_review_ = due;
  } else if (auto built = GroupTable::build(board, size, clock_, limits_.seconds)) {
    table_ = std::move(built);
    next_review_ = expansions_;
  }
}

std::optional<GroupTable> GroupTable::build(const Board& board, int group_size, const Stopwatch& clock,
                                            double deadline) {
  GroupTable table(board, group_size);
  constexpr std::array kFills{&GroupTable::fill<2>, &GroupTable::fill<3>, &GroupTable::fill<4>};
  if (!(table.*kFills[group_size - kSmallest])(board, clock, deadline)) return std::nullopt;
  return table;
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

// Breadth first, backwards from every group of goals.
template <size_t kSize>
bool GroupTable::fill(const Board& board, const Stopwatch& clock, double deadline) {
  using Group = std::array<Cell, kSize>;
  struct State {
    Group group;
    Cell player;
  };
  std::vector<State> layer;
  std::vector<State> next_layer;
  uint8_t moves = 0;
  const auto row_of = [&](const Group& group) {
    uint32_t row = 0;
    for (size_t place = 0; place < kSize; ++place) row += offsets_[group[place]][place];
    return &moves_[row];
  };
  const auto reach = [&](uint8_t* row, const Group& group, Cell player) {
    if (row[player] != kDeadlock) return;
    row[player] = moves;
    next_layer.push_back({group, player});
  };

  for (const Group& group : groups_of<kSize>(board.goals)) {
    for (int player = 0; player < board.cells; ++player) {
      if (!holds(group, player)) reach(row_of(group), group, player);
    }
  }
  for (size_t visited = 0; !next_layer.empty();) {
    layer.swap(next_layer);
    next_layer.clear();
    moves = std::min(moves + 1, kDeadlock - 1);
    for (const State& state : layer) {
      if (++visited % 4096 == 0) {
        throw_if_stopped();
        if (clock.seconds() >= deadline) return false;
      }
      uint8_t* row = row_of(state.group);
      const auto beside = board.next[state.player];
      for (int direction = 0; direction < kDirections; ++direction) {
        const Cell before = beside[direction];
        if (before == board.cells || holds(state.group, before)) continue;
        reach(row, state.group, before);
        if (!holds(state.group, beside[direction ^ 2])) continue;
        Group pulled = state.group;
        move_in_order(std::span<Cell>(pulled),
                      std::ranges::find(pulled, beside[direction ^ 2]) - pulled.begin(), state.player);
        reach(row_of(pulled), pulled, before);
      }
    }
  }
  return true;
}

}  // namespace coppice::sokoban
