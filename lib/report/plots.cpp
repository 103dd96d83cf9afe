#include "report/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>

#include "core/errors.h"
#include "core/text.h"
#include "report/bootstrap.h"
#include "report/scatter_plots.h"
#include "report/time_plots.h"

namespace coppice::report {
namespace {

using Mark = Chart::Mark;

constexpr size_t kMostSeries = 42;  // as many as there are pairs of a colour and a marker

// What a line runs along: the budget or the epoch.
struct Variable {
  const char* word;
  uint32_t Result::* field;
};
constexpr Variable kBudget{"budget", &Result::budget};
constexpr Variable kEpoch{"epoch", &Result::epoch};

// Runs whose names differ only in the variable, as "gnn budget=10" and "gnn budget=20" do, make one line.
struct Line {
  using Points = std::map<uint32_t, std::vector<const Result*>>;

  std::string name;
  const Comparison* comparison;
  std::map<uint64_t, Points> seeds;
  bool has_model = false;
};

std::vector<Line> lines_of(const Study& study, Variable variable, const Quantity& what) {
  const std::regex mention(fmt::format(R"((,? ?\b{}[= ]{})\d+(?![-\d]))", variable.word,
                                       variable.field == kEpoch.field ? "|@" : ""));
  std::vector<Line> lines;
  std::map<std::pair<size_t, std::string>, size_t> places;  // by comparison and name
  for (const Run& run : study.runs()) {
    if (!suits(what, run)) continue;
    const std::string name(trim(std::regex_replace(run.name.substr(0, 1000), mention, "")));
    const size_t place = places.try_emplace({run.comparison, name}, lines.size()).first->second;
    if (place == lines.size()) lines.push_back({name.empty() ? "model" : name, &study.comparison_of(run)});
    for (const Result& result : run.results) {
      lines[place].seeds[result.train_seed][result.*variable.field].push_back(&result);
      lines[place].has_model = lines[place].has_model || result.has_model;
    }
  }
  return lines;
}

// Within one seed, since the best checkpoints of several seeds differ in epoch and are no curve.
bool varies(const Study& study, Variable variable, std::string_view what) {
  const auto has_any = [&](const Run& run) { return std::ranges::any_of(run.results, variable.field); };
  return std::ranges::any_of(study.runs(), has_any) &&
         std::ranges::any_of(lines_of(study, variable, quantity(what)), [](const Line& line) {
           return std::ranges::any_of(line.seeds, [](const auto& seed) { return seed.second.size() > 1; });
         });
}

// On a learning curve every point has every seed, each with its latest checkpoint by then.
Line::Points joined_seeds(const Line& line, bool learning) {
  Line::Points joined;
  uint32_t start = 0;
  for (const auto& [seed, points] : line.seeds) {
    for (const auto& point : points) joined[point.first];
    if (learning) start = std::max(start, points.begin()->first);
  }
  joined.erase(joined.begin(), joined.lower_bound(start));
  for (auto& [x, members] : joined) {
    for (const auto& [seed, points] : line.seeds) {
      const auto found = learning ? std::prev(points.upper_bound(x)) : points.find(x);
      if (found != points.end()) members.append_range(found->second);
    }
  }
  return joined;
}

std::vector<Chart::Point> means_along(const PlotInput& input, const Line& line, const Quantity& what,
                                      bool learning, bool by_seconds) {
  const Bootstrap bootstrap(line.comparison->instances.size(), input.random_seed);
  std::vector<Chart::Point> points;
  for (const auto& [x, members] : joined_seeds(line, learning)) {
    std::vector<Observation> observations;
    double seconds = 0;
    for (const Result* result : members) {
      seconds += result->train_seconds / static_cast<double>(members.size());
      if (const auto value = measure(what.measure, *result, *line.comparison, input.horizon))
        observations.push_back({result->instance, result->train_seed, *value});
    }
    const Estimate mean = bootstrap.mean(observations);
    if (!mean.value) continue;
    const auto [low, high] = mean.interval().value_or(Estimate::Interval{*mean.value, *mean.value});
    points.push_back({by_seconds ? seconds : x, *mean.value, low, high});
  }
  std::ranges::sort(points, {}, &Chart::Point::x);
  return points;
}

Chart line_plot(const PlotInput& input, Variable variable, const Quantity& what, bool by_seconds) {
  const bool learning = variable.field == kEpoch.field;
  Chart chart{
      fmt::format("{} against {}: means with 95% intervals.", what.label,
                  learning ? "training" : "the budget"),
      {!learning    ? "Budget (transitions per step)"
       : by_seconds ? "Training time (s)"
                    : "Training epochs"},
      {fmt::format("{}{}", what.label, what.measure == Measure::kCoverage ? "" : ", mean and 95% interval")}};
  double first = kForever;
  double last = 0;
  for (const Line& line : lines_of(input.study, variable, what)) {
    const Mark mark = learning && !line.has_model ? Mark::kLevel : Mark::kLine;
    const std::vector<Chart::Point> points = means_along(input, line, what, learning, by_seconds);
    if (points.empty()) continue;
    chart.series.push_back({line.name, chart.series.size(), mark, points});
    if (mark == Mark::kLevel) continue;
    first = std::min(first, points.front().x);
    last = std::max(last, points.back().x);
  }
  if (first == kForever) chart.series.clear();
  // A run without a model is a level line across the others.
  for (Chart::Series& series : chart.series) {
    if (series.mark != Mark::kLevel) continue;
    series.points.resize(2, series.points[0]);
    series.points[0].x = first;
    series.points[1].x = last;
  }
  return chart;
}

bool has_kind(const Study& study, bool of_episodes) {
  return std::ranges::contains(study.runs(), of_episodes, &Run::of_episodes);
}

bool can_be_read(const Chart& chart) {
  return std::ranges::all_of(
      chart.series, [](const Chart::Series& series) { return series.style.value_or(0) < kMostSeries; });
}

void fill_defaults(const PlotInput& input, PlotOptions& options) {
  const bool episodes = !has_kind(input.study, false) || (options.kind == "budget");
  if (options.kind.empty()) {
    options.kind = varies(input.study, kEpoch, episodes ? "return" : "cost") ? "learning"
                   : episodes                                                ? "budget"
                                                                             : "anytime";
  }
  const bool timed = options.kind == "anytime" || options.kind == "coverage";
  const bool x_suits = options.x.empty() || (timed && options.x != "epochs") ||
                       (options.kind == "learning" && options.x != "expansions");
  if (!x_suits || (timed && !options.y.empty())) {
    throw UsageError("--plot-kind {} cannot take {}", options.kind,
                     x_suits ? "--plot-y" : "--plot-x " + options.x);
  }
  if (options.x.empty() && timed)
    options.x = input.horizon.clock == &TracePoint::seconds ? "seconds" : "expansions";
  if (options.y.empty())
    options.y = episodes ? "return" : options.kind == "scatter" ? "expansions" : "primal_integral";
}

}  // namespace

Chart make_plot(const PlotInput& input, PlotOptions options) {
  fill_defaults(input, options);
  const Clock clock = options.x == "expansions" ? &TracePoint::expansions : &TracePoint::seconds;
  const Quantity& what = quantity(options.y);
  Chart chart;
  std::string needs = "solutions on shared instances";
  if (options.kind == "anytime") {
    chart = anytime_plot(input.study, clock);
    needs += ", some with a plan whose cost is above 0";
  } else if (options.kind == "coverage") {
    chart = coverage_plot(input.study, clock);
  } else if (options.kind == "scatter") {
    chart = first_scatter(input, what);
    needs = fmt::format("two runs that have {} on the same instances", what.name);
  } else if (options.kind == "learning") {
    chart = line_plot(input, kEpoch, what, options.x == "seconds");
    needs = fmt::format("results of a model that have {}, such as those of expand-trees --each-checkpoint",
                        what.name);
  } else {
    if (!has_kind(input.study, false)) chart = line_plot(input, kBudget, what, false);
    needs = fmt::format("only episodes, which have {}", what.name);
  }
  if (chart.series.empty()) throw DataError("--plot-kind {} needs {}", options.kind, needs);
  if (!can_be_read(chart))
    throw UsageError("a plot shows at most {} runs; group them with --label or --group-by", kMostSeries);
  chart.title = options.title;
  return chart;
}

std::vector<Chart> all_plots(const PlotInput& input, Threads& threads) {
  constexpr size_t kMostScatters = 4;
  const Study& study = input.study;
  std::vector<Chart> charts(study.runs().size() <= kMostSeries ? 3 : 0);
  threads.for_each(charts.size(), [&](size_t i) {
    charts[i] = (i < 2 ? anytime_plot : coverage_plot)(
        study, i == 1 ? &TracePoint::expansions : &TracePoint::seconds);
  });
  const bool learning = varies(study, kEpoch, "return");
  if (learning) charts.push_back(line_plot(input, kEpoch, quantity("return"), false));
  if (!learning || varies(study, kBudget, "return"))
    charts.push_back(line_plot(input, kBudget, quantity("return"), false));
  if (varies(study, kEpoch, "cost"))
    charts.push_back(line_plot(input, kEpoch, quantity("primal_integral"), false));
  const size_t most = charts.size() + kMostScatters;
  for (const Comparison& comparison : study.comparisons()) {
    const Quantity& what = quantity(study.runs()[comparison.runs[0]].of_episodes ? "return" : "expansions");
    for (size_t other = 1; other < comparison.runs.size() && charts.size() < most && !learning; ++other)
      charts.push_back(scatter_plot(input, comparison, other, what));
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty() || !can_be_read(chart); });
  return charts;
}

}  // namespace coppice::report
