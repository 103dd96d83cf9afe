#include "domains/sokoban/board_text.h"

#include <algorithm>
#include <vector>

#include "core/errors.h"
#include "core/text.h"
#include "domains/sokoban/level.h"

namespace coppice::sokoban {
namespace {

constexpr std::string_view kSpelled = "#@+$*. pPbB-_|";
constexpr std::string_view kPlain = "#@+$*. @+$*  \n";
constexpr std::string_view kBoardSymbols = "#@+$*. pPbB-_|0123456789()\t";
constexpr size_t kMostSymbols = size_t{4} * kMaxSide * kMaxSide;

bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }

// Empty unless only floor and run lengths come before a wall.
std::string_view from_first_wall(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t-_0123456789(")));
  return line.starts_with('#') ? line : "";
}

void append_repeated(std::string& text, std::string_view part, size_t count) {
  if (text.size() + part.size() * count > kMostSymbols) {
    throw DataError("the board is larger than the limit of {} squares a side", kMaxSide);
  }
  for (; count > 0 && !part.empty(); --count) text += part;
}

[[noreturn]] void reject_symbol(std::string_view line, size_t at, size_t row) {
  if (line[at] == '\t') throw DataError("row {} holds a tab, whose width is unknown; use spaces", row);
  const bool printable = line[at] > ' ' && line[at] <= '~';
  throw DataError("row {}, column {} holds {}, which is not a Sokoban symbol", row, at + 1,
                  printable ? fmt::format("'{}'", line[at])
                            : fmt::format("the byte {:#04x}", static_cast<uint8_t>(line[at])));
}

}  // namespace

bool is_board_line(std::string_view line) {
  line = trim(line);
  // A run length needs something to repeat, so "#12" is a title.
  return line.find('#') != std::string_view::npos &&
         line.find_first_not_of(kBoardSymbols) == std::string_view::npos && !is_digit(line.back());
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

std::string plain_rows(std::span<const std::string_view> lines) {
  // Tabs may indent the board, if every row has the same.
  std::string_view indent = lines[0].substr(0, lines[0].find_first_not_of(" \t"));
  for (const std::string_view line : lines)
    indent = indent.substr(0, std::ranges::mismatch(indent, line).in1 - indent.begin());
  indent = indent.substr(0, indent.rfind('\t') + 1);

  std::string text;
  std::vector<std::pair<size_t, size_t>>
      groups;  // open brackets: where each starts in the text, and its count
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
      } else if (symbol == ')' && !groups.empty()) {
        append_repeated(text, text.substr(groups.back().first), groups.back().second - 1);
        groups.pop_back();
      } else if (const size_t spelling = kSpelled.find(symbol); spelling != std::string_view::npos) {
        append_repeated(text, kPlain.substr(spelling, 1), repeats);
      } else {
        reject_symbol(line, at, row);
      }
    }
    if (!groups.empty()) throw DataError("row {} opens a bracket that it does not close", row);
    if (!text.ends_with('\n')) text += '\n';
  }
  return text;
}

}  // namespace coppice::sokoban
