#include "report/optima.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>

#include "core/errors.h"
#include "core/text.h"
#include "core/units.h"
#include "report/check.h"
#include "stream/scan.h"

namespace coppice::report {
namespace {

// Spreadsheets put quotes around a field that holds some.
std::vector<std::string> fields_of(std::string_view line) {
  std::vector<std::string> fields;
  for (std::string& field : boost::split(fields, line, [](char c) { return c == '\t'; })) {
    field = std::string(trim(field));
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"')) {
      field = boost::replace_all_copy(field.substr(1, field.size() - 2), "\"\"", "\"");
    }
  }
  return fields;
}

// As spreadsheets, pandas and R write a missing value.
bool is_unknown(const std::string& field) {
  return std::ranges::contains(std::array<std::string_view, 5>{"", "-", "na", "n/a", "nan"},
                               boost::to_lower_copy(field));
}

std::string plain_index(std::string_view field) {
  if (field.ends_with(".0")) field.remove_suffix(2);
  return std::to_string(parse_large_count(field));
}

}  // namespace

Optima::Optima(const std::string& path) {
  if (boost::iends_with(path, ".pbz")) {
    read_stream(path);
    return;
  }
  stream::InputFile file(path);
  const std::string bytes = file.read_all(size_t{256} << 20);
  try {
    read(decode_text(bytes));
  } catch (const DataError& error) {
    throw DataError("{}: {}", file.name(), error.what());
  }
}

void Optima::read_stream(const std::string& path) {
  key_ = Key::kContent;
  stream::Reader reader({path});
  while (const auto raw = reader.next_raw()) {
    throw_if_stopped();
    const pb::Record record = raw->parse({stream::Kind::kSolution, stream::Kind::kTree});
    const pb::Solution& solution = *stream::solution_of(record);
    stream::at_place(*raw, record, [&] { check_solution(solution); });
    if (solution.status() == pb::Solution::optimal)
      costs_.emplace(key_of(solution.instance()), solution.cost());
  }
  reader.throw_if_interrupted();
}

void Optima::read(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);

  size_t line = std::ranges::find_if(
                    lines, [](std::string_view row) { return !is_blank(row) && !row.starts_with('#'); }) -
                lines.begin();
  const std::vector<std::string> header =
      fields_of(line < lines.size() ? boost::to_lower_copy(std::string(lines[line])) : "");
  const auto column = [&](const char* name) -> size_t {
    return std::ranges::find(header, name) - header.begin();
  };
  const bool by_name = column("index") == header.size();
  key_ = by_name ? Key::kName : Key::kIndex;
  const size_t key = column(by_name ? "name" : "index");
  const size_t cost = column("cost");
  if (std::max(key, cost) == header.size()) {
    throw DataError("line {}: wanted a header with 'index' or 'name', and 'cost', split by tabs", line + 1);
  }
  while (++line < lines.size()) {
    if (is_blank(lines[line])) continue;
    const std::vector<std::string> fields = fields_of(lines[line]);
    try {
      if (fields.size() <= std::max(key, cost)) throw UsageError("too few fields; they are split by tabs");
      if (is_unknown(fields[cost])) continue;
      const double value = parse_number(fields[cost]);
      const auto entry = costs_.emplace(by_name ? fields[key] : plain_index(fields[key]), value).first;
      if (entry->second != value) throw UsageError("'{}' already has another cost", fields[key]);
    } catch (const UsageError& error) {
      throw DataError("line {}: {}", line + 1, error.what());
    }
  }
}

std::string Optima::key_of(const pb::Instance& instance) const {
  if (key_ == Key::kContent) return std::to_string(stream::content_hash(instance));
  return key_ == Key::kName ? instance.name() : std::to_string(instance.index());
}

void Optima::note_match(const pb::Instance& instance, uint64_t hash) {
  if (matches_.try_emplace(key_of(instance), hash).first->second != hash) {
    throw DataError(
        "a different instance has the same {}, so --optimal cannot tell them apart; evaluate each set alone",
        key_ == Key::kName ? "name" : "index");
  }
}

std::optional<double> Optima::of(const pb::Instance& instance) const {
  if (costs_.empty()) return std::nullopt;
  const auto found = costs_.find(key_of(instance));
  return found == costs_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace coppice::report
