#include "domains/sokoban/level.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::sokoban {
namespace {

uint8_t flags_of(char symbol) {
  switch (symbol) {
    case '#':
      return Level::kWall;
    case '$':
      return Level::kBox;
    case '*':
      return Level::kBox | Level::kGoal;
    case '.':
    case '+':
      return Level::kGoal;
    case '@':
    case ' ':
      return 0;
    default:
      throw DataError("the board holds a character that is not one of \"#@+$*. \"");
  }
}

char symbol_of(const Level& level, int square) {
  const bool goal = level.has(square, Level::kGoal);
  if (level.has(square, Level::kWall)) return '#';
  if (square == level.player) return goal ? '+' : '@';
  if (level.has(square, Level::kBox)) return goal ? '*' : '$';
  return goal ? '.' : ' ';
}

// Marks the squares that the player could reach if there were no boxes.
std::vector<uint8_t> flood(const Level& level) {
  std::vector<uint8_t> seen(level.squares.size());
  std::vector<std::array<int, 2>> waiting;
  waiting.reserve(seen.size());
  const auto visit = [&](int x, int y) {
    const int square = y * level.width + x;
    if (!level.has(square, Level::kWall) && std::exchange(seen[square], 1) == 0) waiting.push_back({x, y});
  };
  visit(level.player % level.width, level.player / level.width);
  for (size_t i = 0; i < waiting.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    const auto [x, y] = waiting[i];
    if (x == 0 || y == 0 || x == level.width - 1 || y == level.height - 1) {
      throw DataError("the walls do not enclose the player: there is a way out at row {}, column {}", y + 1,
                      x + 1);
    }
    visit(x - 1, y);
    visit(x, y - 1);
    visit(x + 1, y);
    visit(x, y + 1);
  }
  return seen;
}

void check_pieces(const Level& level) {
  const std::vector<uint8_t> inside = flood(level);
  int boxes = 0;
  int goals = 0;
  for (int square = 0; square < level.width * level.height; ++square) {
    boxes += level.has(square, Level::kBox) ? 1 : 0;
    goals += level.has(square, Level::kGoal) ? 1 : 0;
    if (level.squares[square] == Level::kBox && inside[square] == 0) {
      throw DataError("the box at row {}, column {} is walled off from the player and is not on a goal",
                      square / level.width + 1, square % level.width + 1);
    }
  }
  if (boxes != goals) throw DataError("the numbers of boxes ({}) and goals ({}) differ", boxes, goals);
  if (boxes > kMaxBoxes) throw DataError("the level has {} boxes, and the limit is {}", boxes, kMaxBoxes);
}

}  // namespace

Level Level::parse(std::string_view text) {
  std::vector<std::string_view> rows = split_lines(text);
  while (!rows.empty() && is_blank(rows.back())) rows.pop_back();
  rows.erase(rows.begin(), std::ranges::find_if_not(rows, is_blank));
  size_t indent = text.size();
  size_t end = 0;
  for (auto& row : rows) {
    row = row.substr(0, row.find_last_not_of(' ') + 1);
    indent = std::min(indent, row.find_first_not_of(' '));
    end = std::max(end, row.size());
  }
  indent = std::min(indent, end);
  if (end - indent > kMaxSide || rows.size() > kMaxSide) {
    throw DataError("the board is {}x{}, and the limit is {} squares a side", end - indent, rows.size(),
                    kMaxSide);
  }

  Level level;
  level.width = static_cast<int>(end - indent);
  level.height = static_cast<int>(rows.size());
  level.squares.resize((end - indent) * rows.size());
  int players = 0;
  for (size_t y = 0; y < rows.size(); ++y) {
    for (size_t x = indent; x < rows[y].size(); ++x) {
      const auto square = static_cast<int>(y * level.width + x - indent);
      level.squares[square] = flags_of(rows[y][x]);
      if (rows[y][x] == '@' || rows[y][x] == '+') {
        level.player = square;
        ++players;
      }
    }
  }
  if (players != 1) throw DataError("the level has {} players, and needs exactly one", players);
  check_pieces(level);
  return level;
}

std::string Level::text() const {
  std::string text;
  text.reserve(squares.size() + height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) text += symbol_of(*this, y * width + x);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

int Level::boxes_off_goals() const { return static_cast<int>(std::ranges::count(squares, kBox)); }

std::vector<int> Level::interior() const {
  const std::vector<uint8_t> inside = flood(*this);
  std::vector<int> found;
  for (int square = 0; square < width * height; ++square) {
    if (inside[square] != 0) found.push_back(square);
  }
  return found;
}

Level::Move Level::try_move(int direction) const {
  const int ahead = player + offset(direction);
  if (has(ahead, kWall)) return Move::kBlocked;
  if (!has(ahead, kBox)) return Move::kWalk;
  return has(ahead + offset(direction), kWall | kBox) ? Move::kBlocked : Move::kPush;
}

Level::Move Level::move(int direction) {
  const Move made = try_move(direction);
  if (made != Move::kBlocked) player += offset(direction);
  if (made == Move::kPush) {
    squares[player] ^= kBox;
    squares[player + offset(direction)] ^= kBox;
  }
  return made;
}

}  // namespace coppice::sokoban
