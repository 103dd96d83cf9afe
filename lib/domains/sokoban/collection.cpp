#include "domains/sokoban/collection.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <optional>

#include "core/errors.h"
#include "core/text.h"
#include "domains/sokoban/board_text.h"
#include "domains/sokoban/level.h"

namespace coppice::sokoban {
namespace {

using Lines = std::span<const std::string_view>;

bool is_blank(std::string_view line) { return trim(line).empty(); }

struct Block {
  size_t begin;
  size_t end;
};

// A rule between notes, or a frame around a heading: walls with no piece among them.
bool is_decoration(Lines block) {
  const auto has_piece = [](std::string_view line) {
    return line.find_first_of(is_board_line(line) ? "@+$*.pPbB" : "@$") != std::string_view::npos;
  };
  return std::ranges::none_of(block, has_piece) &&
         (block.size() == 1 || !std::ranges::all_of(block, is_board_line));
}

// The "Comment-End:" line of a comment that opens at this line. Such a comment may hold diagrams.
size_t skip_comment(Lines lines, size_t at) {
  if (!boost::iequals(trim(lines[at]), "comment:")) return at;
  for (size_t i = at + 1; i < lines.size() && !boost::istarts_with(trim(lines[i]), "comment:"); ++i) {
    if (boost::istarts_with(trim(lines[i]), "comment-end") ||
        boost::istarts_with(trim(lines[i]), "comment_end"))
      return i;
  }
  return at;
}

// Runs of rows. A row with a stray character stays in its run, to be reported and not to be taken for a note.
std::vector<Block> find_boards(Lines lines) {
  const auto is_row = [](std::string_view line) { return is_board_line(line) || has_walled_piece(line); };
  std::vector<Block> boards;
  for (size_t begin = 0; begin < lines.size();) {
    size_t end = begin = skip_comment(lines, begin);
    while (end < lines.size() && (is_row(lines[end]) || is_walled(lines[end]))) ++end;
    const Lines block = lines.subspan(begin, end - begin);
    if (std::ranges::any_of(block, is_row) && !is_decoration(block)) boards.push_back({begin, end});
    begin = std::max(end, begin + 1);
  }
  return boards;
}

std::optional<std::string_view> title_field(std::string_view line) {
  constexpr std::string_view kKey = "title:";
  if (!boost::istarts_with(trim(line), kKey)) return std::nullopt;
  return trim(trim(line).substr(kKey.size()));
}

std::optional<std::string_view> first_title_field(Lines notes) {
  for (const std::string_view line : notes) {
    if (const auto title = title_field(line)) return title;
  }
  return std::nullopt;
}

// The title in the last paragraph before a board: its last "; title" or "Title:" line, or else its last
// bare line. A paragraph that touches only the board above is that board's notes.
std::string_view title_before(Lines notes, bool follows_board, bool fields_come_before) {
  const auto last = std::find_if_not(notes.rbegin(), notes.rend(), is_blank);
  const auto first = std::find_if(last, notes.rend(), is_blank);
  const bool trails_other_board = follows_board && first == notes.rend() && last != notes.rbegin();
  std::string_view bare;
  for (auto it = last; it != first; ++it) {
    const std::string_view line = trim(*it);
    if (const auto field = title_field(line); field && fields_come_before) return *field;
    if (line.starts_with(';') && line.size() > 1) return trim(line.substr(1));
    if (boost::istarts_with(line, "solution")) return {};
    const bool is_field = line.find(':') != std::string_view::npos && !boost::istarts_with(line, "level");
    const bool is_rule = line.find_first_not_of("#-=_*~") == std::string_view::npos;
    if (bare.empty() && !is_field && !is_rule && !trails_other_board) bare = line;
  }
  return bare;
}

}  // namespace

std::vector<NamedInstance> read_collection(std::string_view text) {
  // Web pages give no-break spaces, joined files give byte-order marks in the middle, and DOS ends with
  // Ctrl-Z.
  std::string cleaned = boost::replace_all_copy(std::string(text), "\xC2\xA0", " ");
  boost::erase_all(cleaned, "\xEF\xBB\xBF");
  std::erase(cleaned, '\x1A');
  const std::vector<std::string_view> all_lines = split_lines(cleaned);
  const Lines lines = all_lines;
  const std::vector<Block> boards = find_boards(lines);
  const auto notes_before = [&](size_t board) {
    const size_t begin = board == 0 ? 0 : boards[board - 1].end;
    return lines.subspan(begin, (board == boards.size() ? lines.size() : boards[board].begin) - begin);
  };
  if (boards.empty() && !std::ranges::all_of(lines, is_blank)) {
    throw DataError("line 1: no Sokoban board was found: a board's rows have '#' for walls");
  }
  // "Title:" follows its board by convention, but some files put it first.
  bool fields_come_before =
      first_title_field(notes_before(0)) && !first_title_field(notes_before(boards.size()));
  for (size_t i = 1; i < boards.size(); ++i) {
    const Lines notes = notes_before(i);
    const size_t touching = std::ranges::find_if(notes, is_blank) - notes.begin();
    if (touching < notes.size() && first_title_field(notes.first(touching))) fields_come_before = false;
  }

  // So may "; title", where every board has one right below it and the first has no title above.
  const auto is_comment = [&](size_t line) {
    return line < lines.size() && trim(lines[line]).starts_with(';');
  };
  const bool comments_follow = std::ranges::all_of(boards, is_comment, &Block::end) &&
                               title_before(notes_before(0), false, false).empty();

  std::vector<NamedInstance> instances;
  for (size_t i = 0; i < boards.size(); ++i) {
    const auto field = fields_come_before ? std::nullopt : first_title_field(notes_before(i + 1));
    const std::string_view title =
        field.value_or(comments_follow ? trim(trim(lines[boards[i].end]).substr(1))
                                       : title_before(notes_before(i), i > 0, fields_come_before));
    const std::string name = valid_utf8(title);
    try {
      if (name != title) throw DataError("its title is not UTF-8; save the file as UTF-8");
      instances.push_back(
          {name,
           Level::parse(plain_rows(lines.subspan(boards[i].begin, boards[i].end - boards[i].begin))).text()});
    } catch (const DataError& error) {
      throw DataError("line {}, level {}: {}", boards[i].begin + 1,
                      name.empty() ? fmt::format("number {}", i + 1) : fmt::format("'{}'", name),
                      error.what());
    }
  }
  return instances;
}

}  // namespace coppice::sokoban
