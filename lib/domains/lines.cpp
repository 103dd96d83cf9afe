#include "domains/lines.h"

#include <charconv>

#include "core/errors.h"
#include "core/text.h"

namespace coppice {

namespace {

size_t lone_hash(std::string_view line) {
  for (size_t at = 0; (at = line.find("# ", at)) != std::string_view::npos; ++at) {
    if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') return at;
  }
  return std::string_view::npos;
}

std::vector<Entry> split(std::string_view file, bool any_hash) {
  const std::vector<std::string_view> lines = split_lines(file);
  std::vector<Entry> entries;
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t mark = any_hash ? lines[i].find('#') : lone_hash(lines[i]);
    const std::string_view text = trim(lines[i].substr(0, mark));
    const std::string_view name = mark == std::string_view::npos ? "" : trim(lines[i].substr(mark + 1));
    if (!text.empty()) entries.push_back({i + 1, std::string(name), std::string(text)});
  }
  if (entries.empty()) throw DataError("line {}: the file ends without an instance", lines.size());
  return entries;
}

}  // namespace

std::vector<Entry> split_one_a_line(std::string_view file) { return split(file, true); }
std::vector<Entry> split_sparing_hashes(std::string_view file) { return split(file, false); }

std::optional<std::string> write_one_a_line(const Listing& listing) {
  if (listing.text.find_first_of("\r\n") != std::string_view::npos) return std::nullopt;
  const std::string plan = listing.plan.empty() ? "" : fmt::format("# plan: {}\n", listing.plan);
  return fmt::format("{}  # {}\n{}", listing.text, listing.name, plan);
}

std::vector<int> whole_numbers(std::string_view text) {
  constexpr std::string_view kBetween = " \t\r\n,;[]()\"";
  std::vector<int> numbers;
  for (size_t at = 0; (at = text.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kBetween, at) - at);
    const auto [end, error] = std::from_chars(word.begin(), word.end(), numbers.emplace_back());
    if (error != std::errc() || end != word.end())
      throw DataError("wanted a whole number, found '{:.40}'", valid_utf8(word));
    at += word.size();
  }
  return numbers;
}

}  // namespace coppice
