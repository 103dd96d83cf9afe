#include "domains/sokoban/collection.h"

#include <algorithm>
#include <optional>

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

// What lies between "Comment:" and "Comment-End:" may hold diagrams and titles, and is made a plain remark.
void mask_comments(std::span<std::string_view> lines) {
  std::optional<size_t> opening;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (!starts_with_any_case(line, "comment")) continue;
    const bool ends = starts_with_any_case(line, "comment-end") || starts_with_any_case(line, "comment_end");
    if (ends) std::ranges::fill(lines.subspan(opening.value_or(i), i + 1 - opening.value_or(i)), "::");
    if (ends || line.contains(':')) opening = !ends && line.ends_with(':') ? std::optional(i) : std::nullopt;
  }
}

bool is_row(std::string_view line) {
  return is_board_line(line) || has_walled_piece(line) || has_joined_rows(line) || hides_player(line);
}
bool is_whole_level(const std::string_view& line) { return has_joined_rows(line) && has_player({&line, 1}); }

// Runs of rows. A row with a stray character stays in its run, to be reported and not to be taken for a note.
std::vector<Block> find_runs(Lines lines) {
  const auto is_heading = [](std::string_view line) { return !is_row(line) && has_word(line); };
  std::vector<Block> runs;
  for (size_t begin = 0, end = 0; begin < lines.size(); begin = end = std::max(end, begin + 1)) {
    bool has_row = false;
    for (;
         end < lines.size() && !(end > begin && is_whole_level(lines[end]) && is_whole_level(lines[end - 1]));
         ++end) {
      const bool row = is_row(lines[end]);
      if (!row && !is_walled(lines[end])) break;
      has_row = has_row || row;
    }
    if (has_row)
      runs.push_back(
          {is_heading(lines[begin]) ? begin + 1 : begin, is_heading(lines[end - 1]) ? end - 1 : end});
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
  std::vector<std::string_view> lines = split_lines(file);
  mask_comments(lines);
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
    (text += row) += !row.contains('#') ? "-\n" : "\n";
  }
  // Ornaments that stand apart from the walls would be taken for notes, except on one line with the other
  // rows.
  if (text.contains("-\n")) {
    const std::vector<Entry> read = split_collection(text);
    if (read.size() != 1 || read[0].text + '\n' != text)
      std::replace(text.begin(), text.end() - 1, '\n', '|');
  }
  text += fmt::format("Title: {}\n\n", listing.name);
  if (!listing.plan.empty())
    text += fmt::format("{}\n{}\n\n", listing.solved ? "Solution" : "Saved game", listing.plan);
  return text;
}

}  // namespace coppice::sokoban
