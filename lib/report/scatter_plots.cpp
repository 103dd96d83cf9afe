#include "report/scatter_plots.h"

#include "core/errors.h"

namespace coppice::report {
namespace {

using Mark = Chart::Mark;

constexpr size_t kLongestOnAxis = 30;
constexpr size_t kMostDots = 5000;

struct Dot {
  std::optional<double> value;
  bool finished = true;  // otherwise a limit cut a search short, and its effort is only a lower bound
};

Dot dot_of(const PlotInput& input, const Run& run, uint32_t instance, Measure what) {
  Dot dot;
  for (const Result& result : run.on(instance)) {
    const auto value = measure(what, result, input.study.comparison_of(run), input.horizon);
    if (!value) return {};
    dot.value = dot.value.value_or(0) + result.share * *value;
    dot.finished = dot.finished && (result.of_episode || result.solved() || result.proven);
  }
  return dot;
}

}  // namespace

Chart scatter_plot(const PlotInput& input, const Comparison& comparison, size_t other, const Quantity& what) {
  const Run& across = input.study.runs()[comparison.runs[0]];
  const Run& up = input.study.runs()[comparison.runs[other]];
  const bool logarithmic = what.measure == Measure::kEffort || what.measure == Measure::kSeconds;
  const double least = !logarithmic ? -kForever : what.measure == Measure::kEffort ? 1 : 1e-6;
  Chart::Series finished{"one instance", 0, Mark::kDots};
  Chart::Series cut{"unsolved by either run", 1, Mark::kHollowDots};
  double low = kForever;
  double high = -kForever;
  // Instances are in order of hash, so the first are an even sample.
  for (uint32_t instance = 0; instance < comparison.instances.size(); ++instance) {
    const Dot x = dot_of(input, across, instance, what.measure);
    const Dot y = dot_of(input, up, instance, what.measure);
    if (!x.value || !y.value) continue;
    if (finished.points.size() + cut.points.size() == kMostDots) {
      finished.name += fmt::format(", in a sample of {}", kMostDots);
      break;
    }
    const Chart::Point point{std::max(*x.value, least), std::max(*y.value, least)};
    (x.finished && y.finished ? finished : cut).points.push_back(point);
    low = std::min({low, point.x, point.y});
    high = std::max({high, point.x, point.y});
  }
  // Long names would run off the axes, so they go in the legend.
  const bool lettered = std::max(across.name.size(), up.name.size()) > kLongestOnAxis;
  const auto axis = [&](const Run& run, const char* letter) {
    return Chart::Axis{fmt::format("{}: {}", what.label, lettered ? letter : run.name), logarithmic};
  };
  Chart chart{fmt::format("{} on each instance: {} against {}.", what.label, up.name, across.name),
              axis(across, "A"),
              axis(up, "B"),
              {},
              true};
  if (low == kForever) return chart;
  if (lettered)
    chart.series = {{"A = " + across.name, std::nullopt, Mark::kNote},
                    {"B = " + up.name, std::nullopt, Mark::kNote}};
  for (const Chart::Series& series : {finished, cut}) {
    if (!series.points.empty()) chart.series.push_back(series);
  }
  chart.series.push_back({"equal", std::nullopt, Mark::kGuide, {{low, low}, {high, high}}});
  return chart;
}

Chart first_scatter(const PlotInput& input, const Quantity& what) {
  for (const Comparison& comparison : input.study.comparisons()) {
    if (comparison.runs.size() < 2 || !suits(what, input.study.runs()[comparison.runs[0]])) continue;
    if (input.study.runs().size() > 2)
      throw UsageError("a scatter shows two runs, and the input has {}", input.study.runs().size());
    return scatter_plot(input, comparison, 1, what);
  }
  return {};
}

}  // namespace coppice::report
