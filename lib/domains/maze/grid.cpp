#include "domains/maze/grid.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::maze {
namespace {

std::string describe(char mark) {
  if (mark == '\t') return "a tab";
  return mark > ' ' && mark <= '~' ? fmt::format("'{}'", mark) : "a character that is not plain ASCII";
}

}  // namespace

Grid::Grid(std::string_view text) {
  const std::vector<std::string_view> rows = split_lines(text);
  size_t longest = 0;
  for (const std::string_view row : rows) longest = std::max(longest, row.size());
  if (std::max(longest, rows.size()) > kMaxSide)
    throw DataError("the maze is {}x{}, and the limit is {} squares a side", longest, rows.size(), kMaxSide);
  width = static_cast<int>(longest);
  height = static_cast<int>(rows.size());
  marks_.assign((longest + 2) * (rows.size() + 2), '#');

  std::array<int, 128> counts{};
  std::vector<Square> teleports;
  for (Square at{0, 0}; at.y < height; ++at.y) {
    for (at.x = 0; at.x < std::ssize(rows[at.y]); ++at.x) {
      const char mark = marks_[index(at)] = rows[at.y][at.x];
      if (mark >= 'a' && mark <= 'z') {
        pairs_[mark - 'a'][counts[mark] % 2] = teleports.emplace_back(at);
      } else if (mark == 'S' || mark == 'G') {
        (mark == 'S' ? start : goal) = at;
      } else if (mark != '#' && mark != '.') {
        throw DataError("row {}, column {} has {}; a maze is made of # . S G, spaces and a to z", at.y + 1,
                        at.x + 1, describe(mark));
      }
      ++counts[mark];
    }
  }
  if (counts['S'] != 1 || counts['G'] != 1)
    throw DataError("wanted one start S and one goal G, found {} and {}", counts['S'], counts['G']);
  for (const Square teleport : teleports) {
    if (const int count = counts[mark(teleport)]; count != 2)
      throw DataError("teleports come in pairs, and '{}' is on {} of the squares", mark(teleport), count);
  }
  find_shortcuts(teleports);
}

// Bellman and Ford over the teleports alone.
void Grid::find_shortcuts(const std::vector<Square>& teleports) {
  for (const Square teleport : teleports) shortcuts_.push_back({teleport, twin(teleport).distance_to(goal)});
  for (bool changed = true; std::exchange(changed, false);) {
    for (Shortcut& shortcut : shortcuts_) {
      const int lower = bound(twin(shortcut.teleport));
      changed = std::exchange(shortcut.bound_at_twin, lower) != lower || changed;
    }
  }
  std::erase_if(shortcuts_, [&](const Shortcut& shortcut) {
    return shortcut.bound_at_twin >= shortcut.teleport.distance_to(goal);
  });
}

int Grid::bound(Square from) const {
  int least = from.distance_to(goal);
  for (const auto& [teleport, bound_at_twin] : shortcuts_) {
    // To take the teleport underfoot, one must step off it and on again.
    least = std::min(least, (teleport == from ? 2 : from.distance_to(teleport)) + bound_at_twin);
  }
  return least;
}

std::string Grid::text() const {
  std::string text;
  for (Square row{0, 0}; row.y < height; ++row.y) text.append(marks_, index(row), width) += '\n';
  return text;
}

std::vector<Square> Grid::open_squares() const {
  std::vector<Square> squares;
  for (Square at{0, 0}; at.y < height; ++at.y) {
    for (at.x = 0; at.x < width; ++at.x) {
      if (is_open(at)) squares.push_back(at);
    }
  }
  return squares;
}

}  // namespace coppice::maze
