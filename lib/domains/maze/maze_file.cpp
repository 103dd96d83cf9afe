#include "domains/maze/maze_file.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "domains/maze/grid.h"

namespace coppice::maze {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kBlanks = " \t";

// A line of spaces is a row if it is as long as the row beside it, and that one is not all wall.
bool is_row_of_floor(std::string_view line, std::string_view beside) {
  return line.size() == beside.size() && line.find_first_not_of(' ') == kNone &&
         beside.find_first_not_of('#') != kNone && !trim(beside).starts_with(';');
}

char mark_at(std::string_view row, size_t column) { return column < row.size() ? row[column] : '#'; }

// Editors strip the spaces at the ends of lines, which would turn floor into wall.
void check_short_rows(const std::vector<std::string_view>& rows, size_t width) {
  for (size_t y = 0; y < rows.size(); ++y) {
    for (size_t x = rows[y].size(); x < width; ++x) {
      if ((x > 0 && mark_at(rows[y], x - 1) != '#') || (y > 0 && mark_at(rows[y - 1], x) != '#') ||
          (y + 1 < rows.size() && mark_at(rows[y + 1], x) != '#')) {
        throw DataError("row {} is short, and may have lost spaces of floor; fill it out with . or #", y + 1);
      }
    }
  }
}

}  // namespace

std::vector<Entry> split_mazes(std::string_view file) {
  const std::vector<std::string_view> lines = split_lines(file);
  std::vector<Entry> entries;
  std::string_view name;
  bool within = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    const auto is_floor = [&] {
      if (within) return is_row_of_floor(lines[i], lines[i - 1]);
      size_t next = i;
      while (next < lines.size() && next <= i + kMaxSide && lines[next] == lines[i]) ++next;
      return next < lines.size() && !is_blank(lines[next]) && is_row_of_floor(lines[i], lines[next]);
    };
    if (line.starts_with(';')) {
      within = false;
      if (const std::string_view title = trim(line.substr(1)); !title.empty()) name = title;
    } else if (line.empty() && (lines[i].empty() || !is_floor())) {
      within = false;
    } else {
      if (!std::exchange(within, true)) entries.push_back({i + 1, std::string(std::exchange(name, {})), ""});
      (entries.back().text += lines[i]) += '\n';
    }
  }
  if (entries.empty()) throw DataError("line {}: the file ends without a maze", lines.size());
  return entries;
}

std::string plain_rows(std::string_view text) {
  std::vector<std::string_view> rows = split_lines(text);
  size_t first = kNone;
  size_t end = 0;
  for (const std::string_view row : rows) {
    first = std::min(first, row.find_first_not_of(kBlanks));
    end = std::max(end, row.find_last_not_of(kBlanks) + 1);
  }
  if (end == 0) throw DataError("the maze is empty");
  // A blank margin is floor only where floor is written as spaces and a move could reach it.
  const bool dotted = text.find('.') != kNone;
  const auto is_sealed = [&](size_t column) {
    return dotted ||
           std::ranges::all_of(rows, [&](std::string_view row) { return mark_at(row, column) == '#'; });
  };
  const size_t from = is_sealed(first) ? first : 0;
  const size_t to = is_sealed(end - 1) ? end : kNone;
  std::string plain;
  size_t width = 0;
  for (std::string_view& row : rows) {
    row = row.substr(0, to).substr(std::min(from, row.size()));
    width = std::max(width, row.size());
    (plain += row) += '\n';
  }
  if (!dotted && plain.find(' ') != kNone) check_short_rows(rows, width);
  std::ranges::replace(plain, ' ', '.');
  return plain;
}

// Only the last ; line before a maze names it, so a plan may follow the maze before.
std::string write_maze(const Listing& listing) {
  const std::string plan = listing.plan.empty() ? "" : fmt::format("; plan: {}\n", listing.plan);
  return fmt::format("; {}\n{}{}\n", listing.name, listing.text, plan);
}

}  // namespace coppice::maze
