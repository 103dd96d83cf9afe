#include "domains/sokoban/titles.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <optional>
#include <ranges>

#include "core/text.h"

namespace coppice::sokoban {
namespace {

// The line without any semicolons that make it a comment.
std::string_view words_of(std::string_view line) {
  return trim(line.substr(std::min(line.size(), line.find_first_not_of("; \t"))));
}

// Whether the words are "key: value".
bool has_key(std::string_view words, std::string_view key) {
  return starts_with_any_case(words, key) && trim(words.substr(key.size())).starts_with(':');
}

// Empty unless the line is "Title: value".
std::string_view title_field(std::string_view line) {
  return has_key(words_of(line), "title") ? trim(line.substr(line.find(':') + 1)) : "";
}

// Whether the words are a credit, a property or a rule, and so no title.
bool is_remark(std::string_view words) {
  constexpr std::array<std::string_view, 27> kKeys{
      "author",      "collection", "comment",      "comments",
      "copyright",   "date",       "date created", "date of last change",
      "description", "difficulty", "e-mail",       "email",
      "homepage",    "http",       "https",        "id",
      "moves",       "note",       "notes",        "optimizer",
      "pushes",      "set",        "solution",     "solver",
      "time",        "title",      "url"};
  return words.find_first_not_of("#-=_*~ ") == std::string_view::npos || words.starts_with("::") ||
         words.starts_with("by ") ||
         (words.contains(':') && std::ranges::any_of(kKeys, [&](auto key) { return has_key(words, key); }));
}

// Empty unless the line is "; title".
std::string_view title_comment(std::string_view line) {
  return trim(line).starts_with(';') && !is_remark(words_of(line)) ? words_of(line) : "";
}

using Marker = std::string_view (*)(std::string_view);

std::string_view first_of(Lines lines, Marker marker) {
  for (const std::string_view line : lines) {
    if (const std::string_view title = marker(line); !title.empty()) return title;
  }
  return {};
}

bool is_numbered(std::string_view words) {
  return words.find_first_not_of("#0123456789.") == std::string_view::npos ||
         starts_with_any_case(words, "level ");
}

// Moves after such a line are a saved game.
bool opens_game(std::string_view words) {
  return boost::icontains(words, "solution") || boost::icontains(words, "save") ||
         boost::icontains(words, "snapshot");
}

bool is_moves(std::string_view line) {
  return line.find_first_of("lurdLURD") != std::string_view::npos &&
         line.find_first_not_of("lurdLURD0123456789()[]* \t") == std::string_view::npos;
}

Lines last_paragraph(Lines notes) {
  const auto last = std::ranges::find_if_not(std::views::reverse(notes), is_blank);
  return {std::find_if(last, notes.rend(), is_blank).base(), last.base()};
}

// The lines that could be a title in the last paragraph before a board: its comments, or else its bare lines.
class Heading {
 public:
  Heading(Lines notes, bool follows_board) {
    const Lines lines = last_paragraph(notes);
    // Bare lines that touch only the board above are that board's notes, as are those with a saved game.
    bool only_notes = follows_board && lines.begin() == notes.begin() && lines.end() != notes.end();
    const std::string_view* game = std::ranges::any_of(lines, is_moves)
                                       ? std::to_address(std::ranges::find_if(notes, opens_game))
                                       : nullptr;
    for (const std::string_view& line : lines) {
      const std::string_view words = words_of(line);
      if (is_remark(words)) continue;
      if (trim(line).starts_with(';')) {
        comments_.push_back(words);
      } else if (only_notes || (is_moves(line) && game < &line)) {
        only_notes = true;
        bare_.clear();
      } else if (lines.size() == 1 || !words.contains(": ") || is_numbered(words)) {
        bare_.push_back(words);
      }
    }
  }

  size_t comments() const { return comments_.size(); }

  // A numbered line, or else the first of the last `own` comments, or the last bare line.
  std::string_view title(size_t own) const {
    const auto& lines = comments_.empty() ? bare_ : comments_;
    const auto numbered = std::ranges::find_if(std::views::reverse(lines), is_numbered);
    if (numbered != lines.rend()) return *numbered;
    return lines.empty()
               ? ""
               : lines[lines.size() - (comments_.empty() ? 1 : std::clamp<size_t>(own, 1, lines.size()))];
  }

 private:
  std::vector<std::string_view> comments_;
  std::vector<std::string_view> bare_;
};

// Whether such titles follow their boards. Those between boards vote by the one that they touch, and without
// a majority the file's ends decide. Nothing if they do not.
std::optional<bool> follows(std::span<const Lines> notes, Marker marker) {
  int votes = 0;
  for (const Lines lines : notes.subspan(1, notes.size() - 2)) {
    const size_t above = std::ranges::find_if(lines, is_blank) - lines.begin();
    if (above == lines.size()) continue;
    if (!first_of(lines.first(above), marker).empty()) ++votes;
    if (!is_blank(lines.back()) && !first_of(last_paragraph(lines), marker).empty()) --votes;
  }
  if (votes != 0) return votes > 0;
  const bool at_start = !first_of(notes.front(), marker).empty();
  const bool at_end = !first_of(notes.back(), marker).empty();
  return at_start == at_end ? std::nullopt : std::optional(at_end);
}

// Comments are titles below their boards only if every board has one paragraph of them there.
bool comments_follow(std::span<const Lines> notes) {
  const auto has_one_paragraph = [](Lines lines) {
    const Lines last = last_paragraph(lines);
    return first_of(last, title_comment).empty() !=
           first_of({lines.begin(), last.begin()}, title_comment).empty();
  };
  return !first_of(notes.back(), title_comment).empty() &&
         std::ranges::all_of(notes.subspan(1), has_one_paragraph) &&
         follows(notes, title_comment).value_or(false) &&
         (notes.size() > 2 || Heading(notes[0], false).title(1).empty());
}

}  // namespace

std::vector<std::string_view> find_titles(std::span<const Lines> notes) {
  const bool fields_follow = follows(notes, title_field).value_or(true);
  const bool comments_below = comments_follow(notes);
  std::vector<std::string_view> titles(notes.size() - 1);
  for (size_t i = 0; i < titles.size(); ++i) {
    const Heading heading(notes[i], i > 0);
    // The first heading may run on from the file's own, so the second shows how many lines a level has.
    const size_t own = i == 0 && titles.size() > 1 ? Heading(notes[1], true).comments() : heading.comments();
    const std::string_view line = comments_below ? first_of(notes[i + 1], title_comment) : heading.title(own);
    std::string_view field = first_of(fields_follow ? notes[i + 1] : last_paragraph(notes[i]), title_field);
    if (!fields_follow && field.empty() && line.empty()) field = first_of(notes[i], title_field);
    const bool field_names_file =
        !fields_follow && i == 0 && !line.empty() && is_numbered(line) && line.data() > field.data();
    titles[i] = field.empty() || field_names_file ? line : field;
  }
  return titles;
}

}  // namespace coppice::sokoban
