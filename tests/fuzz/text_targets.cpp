// An instance that imports must then read back as itself, and be fit to draw, play and search.
#include <filesystem>
#include <fstream>

#include "core/errors.h"
#include "core/text.h"
#include "core/units.h"
#include "fuzz/targets.h"
#include "report/json.h"
#include "report/optima.h"
#include "stages/text_formats.h"

namespace coppice::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMapFollows = "\n=====\n";  // the queries of a scenario
constexpr size_t kMostInstancesUsed = 3;
constexpr size_t kLongestUsed = 400;

void use(const Domain& domain, const Entry& entry) {
  const std::string& text = entry.text;
  require(domain.canonical(text) == text, "a canonical text is its own");
  if (const auto written = domain.write({entry.name, text, "", false})) {
    const std::vector<Entry> entries = domain.text_formats().at(0).split(*written);
    require(entries.size() == 1 && domain.canonical(entries[0].text) == text, "an instance reads back");
  }
  if (text.size() > kLongestUsed) return;
  const std::vector<planning::EpisodeRequest> requests{{text, 1}};
  domain.draw(text, domain.play(requests, {.budget = {2, 2}, .max_steps = 2})[0].plan);
  if (!domain.has_goal()) return;
  // With no room for pattern databases, and no time for a long local search.
  const search::Limits limits{.seconds = 1e-3, .expansions = 5, .run_bytes = 0};
  const search::Result result = domain.solve(text, {}, {.weight = 2, .limits = limits}, {});
  require(!result.cost || domain.replay(text, result.plan).cost == *result.cost, "a plan has its cost");
}

// A scenario finds a map only where there is a file of that name.
const fs::path& scenario_path() {
  static const fs::path path = [] {
    const fs::path folder = fs::path(COPPICE_SCRATCH) / "maps";
    fs::create_directories(folder);
    std::ofstream(folder / "m.map").flush();
    return folder / "m.scen";
  }();
  return path;
}

void import(const stages::Format& format, std::string_view bytes) {
  const size_t end = format.text.name == "scen" ? bytes.find(kMapFollows) : std::string_view::npos;
  const auto read_map = [&](const std::string& /*path*/) {
    return stages::plain_text(std::string(end < bytes.size() ? bytes.substr(end + kMapFollows.size()) : ""));
  };
  const std::string goal = bytes.contains("blank-first") ? "" : "blank-last";
  const Completer completer =
      format.text.completer ? format.text.completer({scenario_path(), goal, read_map}) : Completer();
  size_t used = 0;
  for (Entry& entry : format.text.split(stages::plain_text(std::string(bytes.substr(0, end))))) {
    stages::Imported item{format.domain, std::move(entry)};
    if (completer) item.complete(completer);
    item.parse();
    if (!item.fault.empty() || ++used > kMostInstancesUsed) continue;
    require(is_utf8(item.entry.name) && is_utf8(item.entry.text), "a stream can hold the instance");
    try {
      use(*item.domain, item.entry);
    } catch (const DataError& error) {
      require(false, fmt::format("what was imported can be used: {}", error.what()));
    }
  }
  if (used == 0) throw DataError("no instance is sound");
}

// Spellings that Coppice never writes.
const std::multimap<std::string, std::string> typed{
    {"sok", ":: notes\r\n; Level 1\r\n\t2(3#)|#p-b.#|6#\r\nAuthor: x\r\nComment:\r\n###\r\nComment-End:\r\n"},
    {"sok",
     "\xEF\xBB\xBF"
     "1\n\n ####\n##_+#\n# $*#\n#   #\n#####\nTitle: a\n\nSolution\nlD\n\n'b'\n#####\n#@$.#\n#####"},
    {"sok",
     {"\xFF\xFE"
      "5\0#\0|\0#\0@\0$\0.\0#\0|\0"
      "5\0#\0",
      24}},
    {"slc",
     R"(<?xml version="1.0" encoding="ISO-8859-1"?><SokobanLevels><LevelCollection><Level Id="a&amp;b">)"
     "<L>#####</L><L>#@$.#</L><L><![CDATA[5#]]></L></Level></LevelCollection></SokobanLevels>"},
    {"maze", "; a name\nS.#.a\n#.###\na.#.G\n\n  ####\n  #S #\n  # G#\n  ####\n"},
    {"tiles", "7 [1, 2, 3], [4, 0, 6], [7, 5, 8]\n4x2 blank-last 1 2 3 4 5 6 0 7 # a name\n"},
    {"tiles", "1 2 3\n4 0 6\n7 5 8\n\n1, 0\n3, 2\n"},
    {"cube", "R2 U’ F # a name\nRRU'F\nWWWWWWWWW BBBRRRRRR RRRGGGGGG YYYYYYYYY GGGOOOOOO OOOBBBBBB\n"},
    {"scen",
     "version 1\n0\t\"maps/m.map\"\t4\t3\t0\t0\t3\t2\t5\n=====\ntype octile\nheight 3\nwidth "
     "4\nmap\n..GS\n.@WT\n....\n"},
    {"tsp",
     "NAME: a.tsp\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 16.47 96.10\n"
     "2 16.47 94.44\n3 20.09 92.54\n4 2.2e1 93.37\nTOUR_SECTION\n1 2 3 4 -1\nEOF\n"},
    {"tsp",
     "DIMENSION : 4\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : UPPER_DIAG_ROW\nEDGE_WEIGHT_SECTION\n"
     "0 1 2 3 0 4 5 0 6 0\nDISPLAY_DATA_SECTION\n1 0 0\n"},
    {"jsonl", R"({"name": 7, "domain": "tsp", "text": "ATT\n0 0\n1 5\n7 2\n9 9\n"})"}};

std::vector<std::string> seeds_of(const stages::Format& format) {
  std::vector<std::string> seeds;
  for (const auto& [name, text] : typed) {
    if (name == format.text.name) seeds.push_back(text);
  }
  for (const pb::Record& record : fixture_records()) {
    if (!record.has_solution() && !record.has_instance()) continue;
    const pb::Instance& instance = *stream::instance_of(record);
    if (format.domain == nullptr) seeds.push_back(report::json_line(record));
    if (format.domain != &find_domain(instance.domain()) ||
        format.domain->text_formats()[0].name != format.text.name)
      continue;
    if (auto text = format.domain->write({instance.name(), instance.text(), stream::plan_of(record), true}))
      seeds.push_back(*std::move(text));
  }
  return seeds;
}

// The first byte picks the parser.
void parse_value(std::string_view bytes) {
  Rng rng(1);
  const std::string_view text = bytes.substr(std::min<size_t>(bytes.size(), 1));
  if (bytes.starts_with('t')) require(parse_seconds(text) >= 0, "a duration is not negative");
  if (bytes.starts_with('b')) parse_bytes(text);
  if (bytes.starts_with('n')) require(parse_count(text) == parse_number(text), "a count is a number");
  if (bytes.starts_with('s')) require(parse_size(text).draw(rng).second >= 0, "a size is not negative");
  if (bytes.starts_with('k'))
    require(parse_shard(text).holds(parse_shard(text).index), "a shard holds its index");
}

}  // namespace

std::vector<Target> text_targets() {
  using Seeds = std::vector<std::string>;
  std::vector<Target> targets{
      {"values", parse_value, [] { return Seeds{"t250ms", "b1.5G", "n12", "s8-12x9", "k1/3"}; }},
      {"optima", [](std::string_view bytes) { report::Optima(file_of(bytes)).of({}); },
       [] {
         return Seeds{"# notes\nindex\tcost\n0\t12\n1.0\tNA\n", "Cost\tname\r\n1.5\t\"a \"\"b\"\"\"\r\n"};
       }}};
  for (const stages::Format& format : stages::all_formats()) {
    targets.push_back({format.text.name, [=](std::string_view bytes) { import(format, bytes); },
                       [=] { return seeds_of(format); }});
  }
  return targets;
}

}  // namespace coppice::fuzz
