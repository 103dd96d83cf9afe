#include "report/sections.h"

#include <fmt/format.h>

#include <algorithm>

namespace coppice::report {
namespace {

struct Column {
  std::string heading;
  std::string key;
  bool percent = false;
};

std::string number(const Row& value, bool percent, bool with_sign) {
  const auto figure = value.get<double>();
  const std::string text = percent ? fmt::format("{:.2f}", 100 * figure) : plain_cell(value);
  return with_sign && figure > 0 ? '+' + text : text;
}

Row with_interval(const Row& row, const Column& column) {
  if (row.value(column.key, Row()).is_null()) return {};
  const auto part = [&](const char* suffix) {
    return number(row[column.key + suffix], column.percent, column.key.ends_with("_difference"));
  };
  const std::string value = part("") + (column.percent ? "%" : "");
  return row[column.key + "_low"].is_null() ? value
                                            : fmt::format("{} [{}, {}]", value, part("_low"), part("_high"));
}

// With the columns that some run has a value for.
Section estimates(std::string heading, const Study& study, std::span<const Row> rows,
                  std::span<const size_t> runs, const std::vector<Column>& columns) {
  Section section{std::move(heading), {}};
  for (const size_t run : runs) section.rows.push_back(study.runs()[run].keys);
  for (const Column& column : columns) {
    if (std::ranges::all_of(runs, [&](size_t run) { return rows[run].value(column.key, Row()).is_null(); }))
      continue;
    for (size_t i = 0; i < runs.size(); ++i)
      section.rows[i].emplace(column.heading, with_interval(rows[runs[i]], column));
  }
  return section;
}

Section totals(const Study& study, std::span<const Row> rows, std::span<const size_t> runs) {
  std::vector<std::string> keys{"instances",       "solved",       "optimal",         "mean_cost",
                                "mean_expansions", "mean_seconds", "primal_integral", "mean_return",
                                "mean_steps",      "transitions",  "seconds"};
  const auto add_if = [&](const char* key, const auto& matters) {
    if (std::ranges::any_of(
            runs, [&](size_t run) { return rows[run].contains(key) && matters(rows[run][key], rows[run]); }))
      keys.emplace_back(key);
  };
  add_if("unsolvable", [](const Row& value, const Row& /*row*/) { return value > 0; });
  add_if("distinct_instances", [](const Row& value, const Row& row) { return value != row["instances"]; });
  add_if("train_seeds", [](const Row& value, const Row& /*row*/) { return value > 1; });
  add_if("checkpoints", [](const Row& value, const Row& row) { return value != row["train_seeds"]; });
  add_if("known_optima", [](const Row& value, const Row& row) { return value != row["distinct_instances"]; });
  add_if("seen_in_training", [](const Row& /*value*/, const Row& /*row*/) { return true; });
  Section section;
  for (const size_t run : runs) {
    Row& row = section.rows.emplace_back(study.runs()[run].keys);
    for (const std::string& key : keys) {
      if (rows[run].contains(key)) row.emplace(key, Row(rows[run][key]));
    }
  }
  return section;
}

void add_comparison(std::vector<Section>& sections, const Study& study, std::span<const Row> rows,
                    std::span<const size_t> runs) {
  const auto common = rows[runs[0]]["common_instances"].get<size_t>();
  std::vector<Column> on_common;
  std::vector<Column> differences{{"coverage", "coverage_difference", true},
                                  {"return", "return_difference"},
                                  {"primal_integral", "primal_integral_difference"}};
  for (const std::string key : {"cost", "steps", "expansions", "transitions", "seconds"}) {
    on_common.push_back({key, "common_" + key});
    differences.push_back({key, key + "_difference"});
  }
  if (common > 0) {
    sections.push_back(estimates(fmt::format("Means on the instances that all of these solved ({})", common),
                                 study, rows, runs, on_common));
  }
  sections.push_back(estimates(
      fmt::format("Paired differences from {}{}", study.runs()[runs[0]].name,
                  common > 0 ? fmt::format(" (cost and effort on those {})", common)
                             : " (no instance was solved by all, so cost and effort are not compared)"),
      study, rows, runs.subspan(1), differences));
  for (size_t i = 1; i < runs.size(); ++i)
    sections.back().rows[i - 1].emplace("paired_instances", Row(rows[runs[i]]["paired_instances"]));
}

}  // namespace

std::vector<Section> sections_of(const Study& study, std::span<const Row> rows, Horizon horizon) {
  const std::string over = fmt::format(" (primal integral over {} {})", horizon.length,
                                       horizon.clock == &TracePoint::seconds ? "s" : "expansions");
  std::vector<Section> sections;
  for (const bool of_episodes : {false, true}) {
    std::vector<size_t> runs;
    for (size_t run = 0; run < rows.size(); ++run) {
      if (study.runs()[run].of_episodes == of_episodes) runs.push_back(run);
    }
    if (runs.empty()) continue;
    sections.push_back(totals(study, rows, runs));
    sections.push_back(estimates("Means with 95% intervals" + (of_episodes ? "" : over), study, rows, runs,
                                 {{"coverage", "coverage", true},
                                  {"return", "mean_return"},
                                  {"cost", "mean_cost"},
                                  {"primal_integral", "primal_integral"},
                                  {"proven_gap", "proven_gap", true},
                                  {"optimal_gap", "optimal_gap", true}}));
  }
  for (const Comparison& comparison : study.comparisons()) {
    if (comparison.runs.size() > 1) add_comparison(sections, study, rows, comparison.runs);
  }
  return sections;
}

std::string sections_text(std::span<const Section> sections) {
  std::string text;
  for (const auto& [heading, rows] : sections) {
    text += fmt::format("{}{}{}", text.empty() ? "" : "\n", heading.empty() ? "" : heading + ":\n",
                        format_rows(rows, "table"));
  }
  return text;
}

}  // namespace coppice::report
