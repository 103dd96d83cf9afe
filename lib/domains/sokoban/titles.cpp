#include "domains/sokoban/titles.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.h"

namespace coppice::sokoban {
namespace {

bool is_comment(std::string_view line) { return trim(line).starts_with(';'); }

// The line without the semicolons that make it a comment.
std::string_view words_of(std::string_view line) {
  return trim(line.substr(std::min(line.size(), line.find_first_not_of("; \t"))));
}

std::optional<std::string_view> title_field(std::string_view line) {
  constexpr std::string_view kKey = "title:";
  line = words_of(line);
  if (!starts_with_any_case(line, kKey)) return std::nullopt;
  return trim(line.substr(kKey.size()));
}

std::optional<std::string_view> first_title_field(Lines notes) {
  for (const std::string_view line : notes) {
    if (const auto title = title_field(line)) return title;
  }
  return std::nullopt;
}

// Whether the words are a credit, a property or a rule, and so no title.
bool is_remark(std::string_view words) {
  constexpr std::array<std::string_view, 19> kKeys{
      "author", "collection", "comment",  "copyright", "date", "description", "difficulty",
      "e-mail", "email",      "homepage", "http",      "id",   "moves",       "note",
      "pushes", "set",        "solver",   "title",     "url"};
  const auto opens = [&](std::string_view key) { return starts_with_any_case(words, key); };
  return words.find_first_not_of("#-=_*~") == std::string_view::npos || opens("::") || opens("by ") ||
         (words.find(':') != std::string_view::npos && std::ranges::any_of(kKeys, opens));
}

bool is_numbered(std::string_view words) {
  return words.find_first_not_of("#0123456789.") == std::string_view::npos ||
         starts_with_any_case(words, "level ");
}

// The last paragraph before a board, and the lines in it that could be a title.
class Heading {
 public:
  Heading(Lines notes, bool follows_board) {
    const auto last = std::find_if_not(notes.rbegin(), notes.rend(), is_blank);
    const auto first = std::find_if(last, notes.rend(), is_blank);
    lines_ = Lines(first.base(), last.base());
    // A paragraph that touches only the board above is that board's notes.
    const bool trails = follows_board && first == notes.rend() && last != notes.rbegin();
    for (const std::string_view line : lines_) {
      const std::string_view words = words_of(line);
      if (starts_with_any_case(words, "solution")) {
        comments_.clear();
        bare_ = {};
        in_solution_ = true;
      } else if (is_comment(line) && !is_remark(words)) {
        comments_.push_back(words);
      } else if (!trails && !in_solution_ && !is_remark(words)) {
        bare_ = words;
      }
    }
  }

  std::optional<std::string_view> field() const {
    const auto last =
        std::find_if(lines_.rbegin(), lines_.rend(), [](auto line) { return title_field(line).has_value(); });
    return last == lines_.rend() ? std::nullopt : title_field(*last);
  }

  size_t comments() const { return comments_.size(); }

  // A numbered comment, or the first of the last `own` comments, or the last bare line.
  std::string_view title(size_t own) const {
    if (comments_.empty()) return bare_;
    const auto numbered = std::find_if(comments_.rbegin(), comments_.rend(), is_numbered);
    return numbered != comments_.rend() ? *numbered
                                        : comments_[comments() - std::clamp<size_t>(own, 1, comments())];
  }

 private:
  Lines lines_;
  std::vector<std::string_view> comments_;
  std::string_view bare_;
  bool in_solution_ = false;
};

// "Title:" follows its board by convention, but some files put it first.
bool fields_come_first(std::span<const Lines> notes) {
  const auto titles_board_above = [](Lines lines) {
    const size_t touching = std::ranges::find_if(lines, is_blank) - lines.begin();
    return touching < lines.size() && first_title_field(lines.first(touching));
  };
  if (first_title_field(notes.back()) || std::ranges::any_of(notes.subspan(1), titles_board_above))
    return false;
  return std::ranges::any_of(notes, [](Lines lines) { return first_title_field(lines).has_value(); });
}

// "; title" may follow instead, where every board has one right below it and the first has no title above.
bool comments_follow(std::span<const Lines> notes) {
  const auto opens_with_comment = [](Lines lines) { return !lines.empty() && is_comment(lines[0]); };
  return std::ranges::all_of(notes.subspan(1), opens_with_comment) &&
         Heading(notes[0], false).title(1).empty();
}

}  // namespace

std::vector<std::string_view> find_titles(std::span<const Lines> notes) {
  const bool fields_first = fields_come_first(notes);
  const bool comments_below = comments_follow(notes);
  std::vector<std::string_view> titles(notes.size() - 1);
  for (size_t i = 0; i < titles.size(); ++i) {
    const Heading heading(notes[i], i > 0);
    // The first heading may run on from the file's own, so the second shows how many lines a level has.
    const size_t own = i == 0 && titles.size() > 1 ? Heading(notes[1], true).comments() : heading.comments();
    const auto field = fields_first ? heading.field() : first_title_field(notes[i + 1]);
    titles[i] = field.value_or(comments_below ? words_of(notes[i + 1][0]) : heading.title(own));
  }
  return titles;
}

}  // namespace coppice::sokoban
