#include "domains/sokoban/board_text.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/errors.h"
#include "core/text.h"
#include "domains/sokoban/level.h"

namespace coppice::sokoban {
namespace {

// What each byte stands for, or 0.
constexpr auto kPlain = [] {
  constexpr std::string_view kSpellings = "#@+$*. pPbB-_|";
  constexpr std::string_view kMeanings = "#@+$*. @+$*  \n";
  std::array<char, 256> table{};
  for (size_t i = 0; i < kSpellings.size(); ++i) table[static_cast<uint8_t>(kSpellings[i])] = kMeanings[i];
  return table;
}();
constexpr size_t kMostSymbols = size_t{4} * kMaxSide * kMaxSide;

char plain(char symbol) { return kPlain[static_cast<uint8_t>(symbol)]; }
bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }

bool is_board_symbol(char symbol) {
  return plain(symbol) != 0 || is_digit(symbol) || symbol == '(' || symbol == ')' || symbol == '\t';
}

// Empty unless only floor and run lengths come before a wall.
std::string_view from_first_wall(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t-_0123456789(")));
  return line.starts_with('#') ? line : "";
}

void check_room(const std::string& text, size_t more) {
  if (text.size() + more > kMostSymbols)
    throw DataError("the board is larger than the limit of {} squares a side", kMaxSide);
}

void append_repeated(std::string& text, std::string_view part, size_t count) {
  check_room(text, part.size() * count);
  for (; count > 0 && !part.empty(); --count) text += part;
}

[[noreturn]] void reject_symbol(std::string_view line, size_t at, size_t row) {
  if (line[at] == '\t') throw DataError("row {} holds a tab, whose width is unknown; use spaces", row);
  const bool printable = line[at] > ' ' && line[at] <= '~';
  throw DataError("row {}, column {} holds {}, which is not a Sokoban symbol{}", row, at + 1,
                  printable ? fmt::format("'{}'", line[at])
                            : fmt::format("the byte {:#04x}", static_cast<uint8_t>(line[at])),
                  line[at] == '<' || line[at] == '{' ? "; for XML or JSON give --format"
                                                     : "; those are # @ + $ * . and a space");
}

}  // namespace

bool is_board_line(std::string_view line) {
  line = trim(line);
  if (!line.contains('#') || !std::ranges::all_of(line, is_board_symbol)) return false;
  // A run length needs something to repeat, and a row needs a second wall, so "#12" and "#2b" are titles.
  return !is_digit(line.back()) && !(line.size() > 1 && is_digit(line[1]) && line.rfind('#') == 0);
}

bool is_walled(std::string_view line) {
  line = from_first_wall(line);
  const size_t last = line.rfind('#');
  return !line.empty() && last > 0 && line.find_last_not_of(" \t-_") <= last + 2;
}

bool has_walled_piece(std::string_view line) {
  line = from_first_wall(line);
  return line.substr(0, line.rfind('#')).find_first_of("@$") != std::string_view::npos;
}

bool has_joined_rows(std::string_view line) {
  const size_t first = line.find("#|");
  return !from_first_wall(line).empty() && first != line.rfind("#|");
}

bool hides_player(std::string_view line) {
  line = trim(line);
  if (!line.contains('@') || line.starts_with(';') || line.starts_with("::") ||
      starts_with_any_case(line, "title"))
    return false;
  bool walled = false;
  bool inside = false;
  for (const char symbol : line) {
    if (symbol == '#' && inside) return true;
    walled = symbol == '#' || (walled && is_board_symbol(symbol));
    inside = walled && (inside || symbol == '@');
  }
  return false;
}

bool has_word(std::string_view line) {
  const auto is_letter = [](char symbol) { return std::isalpha(static_cast<uint8_t>(symbol)) != 0; };
  return std::ranges::adjacent_find(line, [&](char a, char b) { return is_letter(a) && is_letter(b); }) !=
         line.end();
}

bool is_open_row(std::string_view line) {
  line = trim(line);
  return line.find_last_of("-_*") != std::string_view::npos && !is_digit(line.back()) &&
         line.find_first_not_of(" -_*.0123456789") == std::string_view::npos;
}

bool is_ornament(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  // "*****" or "* * *".
  const bool is_rule = line.starts_with('*') && line.ends_with('*') &&
                       (line.size() < 3 || line.substr(2) == line.substr(0, line.size() - 2));
  return line.find_first_not_of(" -_*.") == std::string_view::npos && line.contains('*') && !is_rule;
}

std::string plain_rows(std::string_view board) {
  const size_t first_row = board.find_last_of("\r\n", board.find_first_not_of(" \t\r\n")) + 1;
  const std::vector<std::string_view> lines = split_lines(board.substr(first_row));
  if (lines.empty()) throw DataError("the level has no rows");
  // Tabs may indent the board, if every row has the same.
  std::string_view indent = lines[0].substr(0, lines[0].find_first_not_of(" \t"));
  for (const std::string_view line : lines)
    indent = indent.substr(0, std::ranges::mismatch(indent, line).in1 - indent.begin());
  indent = indent.substr(0, indent.rfind('\t') + 1);

  std::string text;
  text.reserve(board.size() + 1);
  // Open brackets: where each starts in the text, and its count.
  std::vector<std::pair<size_t, size_t>> groups;
  for (size_t row = 1; row <= lines.size(); ++row) {
    const std::string_view line = lines[row - 1].substr(0, lines[row - 1].find_last_not_of(" \t") + 1);
    size_t count = 0;
    for (size_t at = indent.size(); at < line.size(); ++at) {
      const char symbol = line[at];
      if (is_digit(symbol) && (count > 0 || symbol != '0')) {
        count = std::min(10 * count + (symbol - '0'), kMostSymbols + 1);
        continue;
      }
      const size_t repeats = std::max<size_t>(std::exchange(count, 0), 1);
      if (symbol == '(') {
        groups.emplace_back(text.size(), repeats);
        check_nesting(groups.size());
      } else if (symbol == ')' && !groups.empty()) {
        append_repeated(text, text.substr(groups.back().first), groups.back().second - 1);
        groups.pop_back();
      } else if (plain(symbol) != 0) {
        check_room(text, repeats);
        repeats == 1 ? text.push_back(plain(symbol)) : void(text.append(repeats, plain(symbol)));
      } else {
        reject_symbol(line, at, row);
      }
    }
    if (!groups.empty()) throw DataError("row {} opens a bracket that it does not close", row);
    if (count > 0) throw DataError("row {} ends with a run length that has nothing to repeat", row);
    if (!line.ends_with('|')) text += '\n';
  }
  return text;
}

}  // namespace coppice::sokoban
