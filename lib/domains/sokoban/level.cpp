#include "domains/sokoban/level.h"

#include <algorithm>
#include <span>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::sokoban {
namespace {

// By flags, and with kPlayer added. Tables keep parsing free of branches that no processor could predict.
constexpr std::string_view kSymbols = " #.?$?*?@?+";
constexpr uint8_t kPlayer = 8;
constexpr uint8_t kUnknown = 16;
constexpr auto kFlags = [] {
  std::array<uint8_t, 256> flags{};
  flags.fill(kUnknown);
  for (size_t i = 0; i < kSymbols.size(); ++i) {
    if (kSymbols[i] != '?') flags[static_cast<uint8_t>(kSymbols[i])] = i;
  }
  return flags;
}();

// Marks the squares that the player could reach if there were no boxes.
std::vector<uint8_t> flood(const Level& level) {
  std::vector<uint8_t> seen(level.squares.size());
  std::vector<std::array<int, 2>> waiting(seen.size() + 1);
  size_t count = 0;
  const auto visit = [&](int x, int y) {
    const int square = y * level.width + x;
    const int is_new = ~(level.squares[square] | seen[square]) & Level::kWall;
    seen[square] |= is_new;
    waiting[count] = {x, y};
    count += is_new;
  };
  visit(level.player % level.width, level.player / level.width);
  for (size_t i = 0; i < count; ++i) {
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
    if ((level.squares[square] | inside[square]) == Level::kBox) {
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
    const std::string_view row = rows[y];
    uint8_t* squares = level.squares.data() + y * level.width;
    for (size_t x = indent; x < row.size(); ++x) {
      const uint8_t flags = kFlags[static_cast<uint8_t>(row[x])];
      squares[x - indent] = flags & ~kPlayer;
      if (flags < kPlayer) continue;
      if (flags == kUnknown) throw DataError("the board holds a character that is not one of \"#@+$*. \"");
      level.player = static_cast<int>(y * level.width + x - indent);
      ++players;
    }
  }
  if (players != 1) throw DataError("the level has {} players, and needs exactly one", players);
  check_pieces(level);
  return level;
}

std::string Level::text() const {
  std::string text(squares.size() + height, '\n');
  char* end = text.data();
  for (int y = 0; y < height; ++y) {
    char* row = end;
    end = std::ranges::transform(std::span(squares).subspan(y * width, width), row, [](uint8_t flags) {
            return kSymbols[flags];
          }).out;
    if (player / width == y) row[player % width] = kSymbols[squares[player] | kPlayer];
    while (end > row && end[-1] == ' ') --end;
    *end++ = '\n';
  }
  text.resize(end - text.data());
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
