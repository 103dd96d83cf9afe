#include "domains/grid/scenario.h"

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <map>
#include <span>

#include "core/errors.h"
#include "core/shared_text.h"
#include "core/text.h"
#include "domains/grid/map.h"
#include "domains/lines.h"

namespace coppice::grid {
namespace {

namespace fs = std::filesystem;

std::vector<Entry> split_scenario(std::string_view file) {
  const std::vector<std::string_view> lines = split_lines(file);
  std::vector<Entry> entries;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (starts_with_any_case(line, "type octile"))
      throw DataError(
          "line {}: this is a map; import a .scen file of queries on it, each a line of '0 NAME.map WIDTH "
          "HEIGHT START_X START_Y GOAL_X GOAL_Y 0'",
          i + 1);
    if (!line.empty() && !line.starts_with('#') && !starts_with_any_case(line, "version"))
      entries.push_back({i + 1, "", std::string(line)});
  }
  if (entries.empty()) throw DataError("line {}: the file ends without a query", lines.size());
  return entries;
}

Map read_map(std::string_view file) {
  std::vector<std::string_view> lines = split_lines(file);
  std::erase_if(lines, is_blank);
  const auto header_end =
      std::ranges::find_if(lines, [](std::string_view line) { return boost::iequals(trim(line), "map"); });
  if (header_end == lines.end()) throw DataError("it has no line that says 'map'");
  Map map(fmt::to_string(fmt::join(header_end + 1, lines.end(), "\n")));
  for (const std::string_view line : std::span(lines.begin(), header_end)) {
    for (const auto& [key, size] :
         {std::pair<std::string_view, int>("width", map.width), {"height", map.height}}) {
      if (starts_with_any_case(trim(line), key) &&
          whole_numbers(trim(line).substr(key.size())) != std::vector{size})
        throw DataError("it says '{:.30}', and its rows make that {}", trim(line), size);
    }
  }
  return map;
}

class QueryCompleter {
 public:
  explicit QueryCompleter(ImportContext context) : context_(std::move(context)) {}

  // A row is a bucket, the map's path, its width and height, the query, and the optimal length. The path may
  // hold spaces.
  void operator()(Entry& entry) {
    std::vector<std::string> fields;
    boost::split(
        fields, entry.text, [](char letter) { return letter == ' ' || letter == '\t'; },
        boost::token_compress_on);
    if (fields.size() < 9)
      throw DataError(
          "wanted 9 fields: bucket, map, width, height, start x and y, goal x and y, length; found {}",
          fields.size());
    const auto path_end = fields.end() - 7;
    const std::string path = boost::replace_all_copy(
        boost::trim_copy_if(fmt::to_string(fmt::join(fields.begin() + 1, path_end, " ")),
                            [](char letter) { return letter == '"'; }),
        "\\", "/");
    auto known = maps_.find(path);
    if (known == maps_.end()) known = maps_.emplace(path, load(path)).first;
    const Loaded& map = known->second;
    const fs::path own(context_.path);
    const fs::path stem = (own.has_extension() ? own : fs::path(path)).stem();
    entry.name = fmt::format("{}-{}", (stem.extension() == ".map" ? stem.stem() : stem).string(), queries_++);
    if (!map.fault.empty()) throw DataError("{}", map.fault);
    const std::vector<int> size = whole_numbers(path_end[0] + " " + path_end[1]);
    if (size != map.size)
      throw DataError("it is for a {} map, and {} is {}", fmt::join(size, "x"), path,
                      fmt::join(map.size, "x"));
    entry.text = fmt::format("{} {}", map.reference, fmt::join(path_end + 2, path_end + 6, " "));
  }

 private:
  struct Loaded {
    std::string reference;
    std::vector<int> size;
    std::string fault;
  };

  Loaded load(const fs::path& named) const {
    const fs::path folder = fs::path(context_.path).parent_path();
    for (const fs::path& path : {folder / named.filename(), folder / named, named, named.filename()}) {
      if (std::error_code ignored; !fs::is_regular_file(path, ignored)) continue;
      try {
        const Map map = read_map(context_.read(path));
        return {share_text(map.text()), {map.width, map.height}};
      } catch (const DataError& error) {
        return {.fault = fmt::format("{}: {}", path.string(), error.what())};
      }
    }
    return {.fault = fmt::format("its map {:.200} is not there; put it beside the .scen file",
                                 valid_utf8(named.filename().string()))};
  }

  ImportContext context_;
  std::map<std::string, Loaded> maps_;
  size_t queries_ = 0;
};

}  // namespace

TextFormat scenario_format() {
  return {"scen", {".scen", ".map"}, split_scenario, [](const ImportContext& context) -> Completer {
            return QueryCompleter(context);
          }};
}

}  // namespace coppice::grid
