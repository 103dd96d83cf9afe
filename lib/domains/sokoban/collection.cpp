#include "domains/sokoban/collection.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "domains/sokoban/board_text.h"
#include "domains/sokoban/titles.h"

namespace coppice::sokoban {
namespace {

struct Block {
  size_t begin;
  size_t end;

  Lines of(Lines lines) const { return lines.subspan(begin, end - begin); }
};

bool has_any(Lines block, std::string_view in_row, std::string_view in_other) {
  return std::ranges::any_of(block, [&](std::string_view line) {
    return line.find_first_of(is_board_line(line) ? in_row : in_other) != std::string_view::npos;
  });
}

bool has_player(Lines block) { return has_any(block, "@+pP", "@"); }

// A rule between notes, or a frame around a heading: walls with no piece among them.
bool is_decoration(Lines block) {
  if (has_any(block, "@+$*.pPbB", "@$")) return false;
  return block.size() == 1 ? !has_joined_rows(block[0]) : !std::ranges::all_of(block, is_board_line);
}

// The "Comment-End:" line of a comment that opens at this line. Such a comment may hold diagrams.
size_t skip_comment(Lines lines, size_t at) {
  const auto opens = [&](size_t line, std::string_view key) {
    return starts_with_any_case(trim(lines[line]), key);
  };
  constexpr std::string_view kKey = "comment:";
  if (!opens(at, kKey) || trim(lines[at]).size() > kKey.size()) return at;
  for (size_t i = at + 1; i < lines.size() && !opens(i, kKey); ++i) {
    if (opens(i, "comment-end") || opens(i, "comment_end")) return i;
  }
  return at;
}

// Runs of rows. A row with a stray character stays in its run, to be reported and not to be taken for a note.
std::vector<Block> find_runs(Lines lines) {
  std::vector<Block> runs;
  for (size_t begin = 0; begin < lines.size();) {
    size_t end = begin = skip_comment(lines, begin);
    bool has_row = false;
    for (; end < lines.size(); ++end) {
      const bool is_row =
          is_board_line(lines[end]) || has_walled_piece(lines[end]) || has_joined_rows(lines[end]);
      if (!is_row && !is_walled(lines[end])) break;
      has_row = has_row || is_row;
    }
    if (has_row) runs.push_back({begin, end});
    begin = std::max(end, begin + 1);
  }
  return runs;
}

// Rows without a wall join the runs around them, unless each is a level, and ornament the run they touch.
std::vector<Block> find_boards(Lines lines) {
  std::vector<Block> boards;
  bool open_has_player = false;
  for (const Block run : find_runs(lines)) {
    const bool player = has_player(run.of(lines));
    const bool joins = !boards.empty() && !(player && open_has_player) &&
                       std::ranges::all_of(Block{boards.back().end, run.begin}.of(lines), is_open_row);
    joins ? void(boards.back().end = run.end) : boards.push_back(run);
    open_has_player = player || (joins && open_has_player);
  }
  std::erase_if(boards, [&](Block board) { return is_decoration(board.of(lines)); });
  size_t taken = 0;
  for (Block& board : boards) {
    while (board.begin > taken && is_ornament(lines[board.begin - 1])) --board.begin;
    while (board.end < lines.size() && is_ornament(lines[board.end])) ++board.end;
    taken = board.end;
  }
  return boards;
}

}  // namespace

std::vector<Entry> split_collection(std::string_view file) {
  const std::vector<std::string_view> lines = split_lines(file);
  const std::vector<Block> boards = find_boards(lines);
  if (boards.empty()) {
    throw DataError(
        "line 1: no Sokoban board was found, whose rows have '#' for walls; for another format give "
        "--format");
  }
  std::vector<Lines> notes;
  for (size_t i = 0; i <= boards.size(); ++i)
    notes.push_back(
        Block{i == 0 ? 0 : boards[i - 1].end, i == boards.size() ? lines.size() : boards[i].begin}.of(lines));
  const std::vector<std::string_view> titles = find_titles(notes);

  std::vector<Entry> entries;
  entries.reserve(boards.size());
  for (size_t i = 0; i < boards.size(); ++i) {
    const Lines rows = boards[i].of(lines);
    entries.push_back(
        {boards[i].begin + 1, std::string(titles[i]), {rows.front().begin(), rows.back().end()}});
  }
  return entries;
}

std::string write_level(const Listing& listing) {
  std::string text;
  for (const std::string_view row : split_lines(listing.text)) {
    // The floor mark keeps a row without a wall from being read as a blank line or a rule.
    (text += row) += row.find('#') == std::string_view::npos ? "-\n" : "\n";
  }
  text += fmt::format("Title: {}\n\n", listing.name);
  if (!listing.plan.empty())
    text += fmt::format("{}\n{}\n\n", listing.solved ? "Solution" : "Saved game", listing.plan);
  return text;
}

}  // namespace coppice::sokoban
