#include "domains/tsp/tsplib.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <map>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::tsp {
namespace {

constexpr std::array<std::string_view, 10> kKeys{"NAME",
                                                 "TYPE",
                                                 "COMMENT",
                                                 "DIMENSION",
                                                 "EDGE_WEIGHT_TYPE",
                                                 "CAPACITY",
                                                 "NODE_COORD_TYPE",
                                                 "EDGE_DATA_FORMAT",
                                                 "EDGE_WEIGHT_FORMAT",
                                                 "DISPLAY_DATA_TYPE"};

// "KEY : value", where the colon may be left out. A line of numbers has no key.
struct Line {
  explicit Line(std::string_view text) : value(trim(text)) {
    if (value.empty() || std::isalpha(static_cast<unsigned char>(value[0])) == 0) return;
    const size_t end = std::min(value.find_first_of(": \t"), value.size());
    key = boost::to_upper_copy(std::string(value.substr(0, end)));
    value = trim(value.substr(end));
    has_colon = value.starts_with(':');
    if (has_colon) value = trim(value.substr(1));
  }

  bool is_header() const { return std::ranges::contains(kKeys, key); }
  bool is_section() const { return key.ends_with("_SECTION"); }
  bool is_empty() const { return key.empty() && (value.empty() || value.starts_with('#')); }

  std::string key;
  std::string_view value;
  bool has_colon = false;
};

struct Parts {
  std::map<std::string, std::string> header;  // each value's first word, in upper case
  std::map<std::string, std::vector<std::string_view>> sections;

  explicit Parts(std::string_view text) {
    std::vector<std::string_view>* section = nullptr;
    for (const std::string_view raw : split_lines(text)) {
      const Line line(raw);
      if (line.is_empty() || line.key == "EOF" || line.key == "COMMENT" || line.key == "NAME") continue;
      if (line.is_section()) {
        if (sections.contains(line.key)) throw DataError("it has {} twice", line.key);
        section = &sections[line.key];
        if (!line.value.empty()) section->push_back(line.value);
      } else if (line.is_header()) {
        const std::string word =
            boost::to_upper_copy(valid_utf8(line.value.substr(0, line.value.find_first_of(" \t"))));
        if (header.emplace(line.key, word).first->second != word)
          throw DataError("it gives two values of {}", line.key);
      } else if (section != nullptr) {
        section->push_back(raw);
      } else if (!line.has_colon) {
        throw DataError("wanted 'KEY : value' or a section such as NODE_COORD_SECTION, found '{:.40}'",
                        valid_utf8(trim(raw)));
      }
    }
  }

  template <class Map>
  static const auto& needed(const Map& map, const std::string& key) {
    const auto found = map.find(key);
    if (found == map.end()) throw DataError("it has no {}", key);
    return found->second;
  }
};

std::vector<Point> read_points(std::span<const std::string_view> lines, int cities) {
  if (!lines.empty() && trim(lines.back()) == "-1") lines = lines.first(lines.size() - 1);
  std::vector<std::vector<double>> rows;
  for (const std::string_view line : lines) {
    try {
      read_numbers(line, rows.emplace_back());
      if (rows.back().size() != 3) throw DataError("wanted a city's number and two coordinates");
    } catch (const DataError& error) {
      throw DataError("{} in the row '{:.60}'", error.what(), valid_utf8(trim(line)));
    }
  }
  if (std::ssize(rows) != cities)
    throw DataError("DIMENSION is {}, and NODE_COORD_SECTION lists {} cities", cities, rows.size());
  std::vector<Point> points(cities);
  std::vector<bool> listed(cities);
  for (const std::vector<double>& numbers : rows) {
    if (numbers[0] < 1 || numbers[0] > cities || numbers[0] != std::floor(numbers[0]))
      throw DataError("cities are numbered from 1 to {}, and one is {}", cities, numbers[0]);
    const auto city = static_cast<size_t>(numbers[0] - 1);
    if (listed[city]) throw DataError("city {} is listed twice", city + 1);
    listed[city] = true;
    points[city] = {numbers[1], numbers[2]};
  }
  return points;
}

// Which columns each row lists. A triangle by columns is the other triangle by rows.
struct Layout {
  bool lower;
  bool diagonal;
  bool upper;
};

Layout layout_named(const std::string& name) {
  static const std::map<std::string, Layout> layouts{
      {"FULL_MATRIX", {true, true, true}},     {"UPPER_ROW", {false, false, true}},
      {"LOWER_COL", {false, false, true}},     {"LOWER_ROW", {true, false, false}},
      {"UPPER_COL", {true, false, false}},     {"UPPER_DIAG_ROW", {false, true, true}},
      {"LOWER_DIAG_COL", {false, true, true}}, {"LOWER_DIAG_ROW", {true, true, false}},
      {"UPPER_DIAG_COL", {true, true, false}}};
  const auto found = layouts.find(name);
  if (found == layouts.end()) throw DataError("EDGE_WEIGHT_FORMAT {:.40} is not a layout of a matrix", name);
  return found->second;
}

std::vector<uint32_t> read_weights(std::span<const std::string_view> lines, const std::string& format,
                                   size_t cities) {
  const auto [lower, diagonal, upper] = layout_named(format);
  std::vector<double> numbers;
  for (const std::string_view line : lines) read_numbers(line, numbers);
  std::vector<uint32_t> weights(cities * (cities - 1) / 2);
  const size_t wanted = (lower && upper ? 2 : 1) * weights.size() + (diagonal ? cities : 0);
  if (numbers.size() != wanted)
    throw DataError("a {} of {} cities has {} weights, and {} are listed", format, cities, wanted,
                    numbers.size());
  const double* number = numbers.data();
  for (size_t row = 0; row < cities; ++row) {
    for (size_t column = 0; lower && column < row; ++column) {
      const uint32_t weight = checked_weight(*number++);
      if (std::exchange(weights[row * (row - 1) / 2 + column], weight) != weight && upper)
        throw DataError("the weights from city {} to {} and back differ; only symmetric problems are read",
                        column + 1, row + 1);
    }
    number += diagonal ? 1 : 0;
    for (size_t column = row + 1; upper && column < cities; ++column)
      weights[column * (column - 1) / 2 + row] = checked_weight(*number++);
  }
  return weights;
}

}  // namespace

std::vector<Entry> split_tsplib(std::string_view file) {
  std::vector<Entry> entries;
  bool ended = true;
  bool in_data = false;
  size_t number = 0;
  for (const std::string_view raw : split_lines(file)) {
    ++number;
    const Line line(raw);
    if (line.is_empty() || (ended && line.key == "EOF")) continue;
    // TSPLIB ignores what follows EOF, which may be a note. More numbers there would be lost.
    const bool is_note = line.key.empty()
                             ? std::isdigit(static_cast<unsigned char>(line.value[0])) == 0
                             : line.key == "COMMENT" ||
                                   (line.key == "NAME" && !line.has_colon && line.value.contains(' ')) ||
                                   !(line.is_header() || line.is_section());
    if (ended && is_note && !entries.empty()) continue;
    if (ended || (in_data && line.key == "NAME")) {
      entries.push_back({number, "", ""});
      in_data = false;
    }
    ended = line.key == "EOF";
    in_data = in_data || line.is_section();
    Entry& entry = entries.back();
    entry.text.append(raw).push_back('\n');
    if (line.key != "NAME") continue;
    entry.name = line.value.substr(0, line.value.size() - (boost::iends_with(line.value, ".tsp") ? 4 : 0));
  }
  if (entries.empty()) throw DataError("line 1: wanted a TSPLIB problem, found none");
  return entries;
}

Problem read_tsplib(std::string_view text) {
  const Parts parts(text);
  if (const auto type = parts.header.find("TYPE"); type != parts.header.end() && type->second != "TSP")
    throw DataError("its TYPE is {:.40}, and only TSP is read", type->second);
  for (const auto& [name, lines] : parts.sections) {
    if (name != "NODE_COORD_SECTION" && name != "EDGE_WEIGHT_SECTION" && name != "DISPLAY_DATA_SECTION" &&
        name != "TOUR_SECTION")
      throw DataError("{:.40} is not supported", valid_utf8(name));
  }
  std::vector<double> dimension;
  read_numbers(Parts::needed(parts.header, "DIMENSION"), dimension);
  const int cities = checked_cities(dimension.empty() ? 0 : dimension[0]);
  const std::string type = Parts::needed(parts.header, "EDGE_WEIGHT_TYPE");
  const auto* name = std::ranges::find(kMetricNames, type);
  if (name == kMetricNames.end())
    throw DataError("EDGE_WEIGHT_TYPE {:.40} is not one of {}", type, fmt::join(kMetricNames, ", "));
  const auto metric = static_cast<Metric>(name - kMetricNames.begin());
  if (metric == Metric::kExplicit) {
    return {cities, read_weights(Parts::needed(parts.sections, "EDGE_WEIGHT_SECTION"),
                                 Parts::needed(parts.header, "EDGE_WEIGHT_FORMAT"), cities)};
  }
  if (parts.sections.contains("EDGE_WEIGHT_SECTION"))
    throw DataError("it lists weights, so its EDGE_WEIGHT_TYPE should be EXPLICIT and not {}", type);
  return {metric, read_points(Parts::needed(parts.sections, "NODE_COORD_SECTION"), cities)};
}

std::string write_tsplib(const Listing& listing) {
  const Problem problem = Problem::parse(listing.text);
  // Reading drops one ".tsp".
  std::string text = fmt::format("NAME : {}{}\nTYPE : TSP\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : {}\n",
                                 listing.name, boost::iends_with(listing.name, ".tsp") ? ".tsp" : "",
                                 problem.cities(), kMetricNames[static_cast<size_t>(problem.metric())]);
  if (problem.metric() == Metric::kExplicit) {
    const std::string rows = problem.text();
    text += "EDGE_WEIGHT_FORMAT : LOWER_ROW\nEDGE_WEIGHT_SECTION" + rows.substr(rows.find('\n'));
  } else {
    text += "NODE_COORD_SECTION\n";
    for (int city = 0; city < problem.cities(); ++city)
      text += fmt::format("{} {}\n", city + 1, fmt::join(problem.points()[city], " "));
  }
  if (listing.solved)
    text += fmt::format("TOUR_SECTION\n{} -1\n", write_tour(read_tour(listing.plan, problem.cities())));
  return text + "EOF\n";
}

}  // namespace coppice::tsp
