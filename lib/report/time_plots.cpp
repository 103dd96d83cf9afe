#include "report/time_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coppice::report {
namespace {

using Mark = Chart::Mark;

double end_of(const Result& result, Clock clock) {
  return clock == &TracePoint::seconds ? result.seconds : result.effort;
}

// Even steps on a logarithmic axis, from the first event of any run to the end of the last.
class Grid {
 public:
  static constexpr size_t kPoints = 400;

  Grid(const Study& study, Clock clock) {
    double last = 0;
    for (const Run& run : study.runs()) {
      for (const Result& result : run.results) {
        if (result.of_episode) continue;
        last = std::max(last, end_of(result, clock));
        if (!result.trace.empty()) first_ = std::min<double>(first_, result.trace[0].*clock);
      }
    }
    first_ = std::max(std::min(first_, last), clock == &TracePoint::seconds ? 1e-6 : 1);
    // A short axis starts at a power of ten, so that it has two labelled ticks.
    if (last < 100 * first_) first_ = std::pow(10, std::floor(std::log10(first_)));
    step_ = std::log(1.1 * std::max(last / first_, 10.0)) / (kPoints - 1);
  }

  double at(size_t point) const { return first_ * std::exp(step_ * static_cast<double>(point)); }
  // The first point that is not before the moment.
  size_t after(double moment) const {
    return moment <= first_
               ? 0
               : std::min(kPoints - 1, static_cast<size_t>(std::ceil(std::log(moment / first_) / step_)));
  }

 private:
  double first_ = kForever;
  double step_;
};

// A weighted mean of step functions that start at zero.
class MeanCurve {
 public:
  explicit MeanCurve(const Grid& grid) : grid_(grid) {}

  void start(double weight) {
    weight_ = weight;
    total_weight_ += weight;
    value_ = 0;
  }
  void rise_to(double value, double moment) {
    if (value != value_) rises_[grid_.after(moment)] += weight_ * (value - std::exchange(value_, value));
  }
  bool empty() const { return total_weight_ == 0; }

  template <class Transform>
  std::vector<Chart::Point> points(const Transform& transform) const {
    std::vector<Chart::Point> points;
    double sum = 0;
    for (size_t i = 0; i < rises_.size(); ++i) {
      sum += rises_[i];
      if (const double y = transform(sum / total_weight_); std::isfinite(y))
        points.push_back({grid_.at(i), y});
    }
    return points;
  }

 private:
  const Grid& grid_;
  std::vector<double> rises_ = std::vector<double>(Grid::kPoints);
  double weight_ = 0;
  double total_weight_ = 0;
  double value_ = 0;
};

Chart::Axis time_axis(const Grid& grid, Clock clock) {
  return {clock == &TracePoint::seconds ? "Time per instance (s)" : "Expansions per instance", true,
          grid.at(0), grid.at(Grid::kPoints - 1)};
}

// Gives each run a solid and a dashed curve. add(result, best, solid, dashed) puts a result on them.
template <class Add, class Solid, class Dashed>
void add_curves(Chart& chart, const Study& study, const Grid& grid, const Add& add, const Solid& solid_y,
                const Dashed& dashed_y) {
  for (size_t style = 0; style < study.runs().size(); ++style) {
    const Run& run = study.runs()[style];
    const Comparison& comparison = study.comparison_of(run);
    MeanCurve solid(grid);
    MeanCurve dashed(grid);
    double own = 0;
    double shared = 0;
    for (const Result& result : run.results) {
      own += result.share;
      shared += comparison.all_tried(result) ? result.share : 0;
      if (!run.of_episodes && comparison.all_tried(result))
        add(result, comparison.instances[result.instance].best, solid, dashed);
    }
    if (solid.empty()) continue;
    const std::string part = own - shared < 0.5 ? "" : fmt::format(" (on {:.0f} of its {:.0f})", shared, own);
    chart.series.push_back({run.name + part, style, Mark::kCurve, solid.points(solid_y)});
    chart.series.push_back({"", style, Mark::kDashedCurve, dashed.points(dashed_y)});
  }
}

// Costs come down from infinity and bounds up from zero, so only the part near 1 is shown.
void frame_ratios(Chart& chart) {
  double top = 2;
  double bottom = 0.4;
  for (const Chart::Series& series : chart.series) {
    if (series.points.empty()) continue;
    top = std::max(top, 1.2 * series.points.back().y);
    bottom = std::min(bottom, 0.8 * series.points.back().y);
  }
  double start = *chart.x.high / 10;
  for (const Chart::Series& series : chart.series) {
    const auto shown = std::ranges::find_if(
        series.points, [&](const Chart::Point& point) { return point.y >= bottom && point.y <= top; });
    if (shown != series.points.end()) start = std::min(start, shown->x);
  }
  chart.x.low = start;
  chart.y.low = bottom;
  chart.y.high = top;
}

void explain(Chart& chart, std::string solid, std::string dashed) {
  if (chart.series.empty()) return;
  chart.series.push_back({std::move(solid), std::nullopt, Mark::kCurve});
  chart.series.push_back({std::move(dashed), std::nullopt, Mark::kDashedCurve});
}

}  // namespace

// The harmonic mean lets an instance with no plan yet count as infinitely costly. A plain mean would have
// to leave it out, which flatters a run that solves only the easy instances.
Chart anytime_plot(const Study& study, Clock clock) {
  const auto& comparisons = study.comparisons();
  const bool single = comparisons.size() == 1 && comparisons[0].instances.size() == 1;
  const double only_best = single ? comparisons[0].instances[0].best : 1;
  const double unit = only_best == kForever ? 1 : only_best;
  const Grid grid(study, clock);
  Chart chart{"Cost and lower bound. A missing plan counts as infinitely costly in the harmonic mean.",
              time_axis(grid, clock),
              {single ? "Cost" : "Cost / best known cost"}};
  const auto add = [&](const Result& result, double best, MeanCurve& quality, MeanCurve& bound) {
    if (best == 0 || (best == kForever && (!single || result.proven))) return;
    quality.start(result.share);
    bound.start(result.share);
    for (const TracePoint& point : result.trace) {
      if (point.cost != kForever) quality.rise_to(best / point.cost, point.*clock);
      bound.rise_to(point.lower_bound / (single ? unit : best), point.*clock);
    }
  };
  add_curves(
      chart, study, grid, add, [&](double quality) { return unit / quality; },
      [&](double bound) { return unit * bound; });

  if (!single) frame_ratios(chart);
  explain(chart, single ? "best plan so far" : "best plan so far (harmonic mean)",
          single ? "lower bound" : "lower bound (mean)");
  return chart;
}

Chart coverage_plot(const Study& study, Clock clock) {
  const Grid grid(study, clock);
  Chart chart{"Instances with a plan, and with a proof that it is optimal or that there is none.",
              time_axis(grid, clock),
              {"Instances (%)", false, 0, 102}};
  const auto add = [&](const Result& result, double /*best*/, MeanCurve& solved, MeanCurve& proven) {
    solved.start(result.share);
    proven.start(result.share);
    const auto first =
        std::ranges::find_if(result.trace, [](const TracePoint& point) { return point.cost != kForever; });
    if (first != result.trace.end()) solved.rise_to(1, (*first).*clock);
    if (result.proven) proven.rise_to(1, end_of(result, clock));
  };
  const auto percent = [](double share) { return 100 * share; };
  add_curves(chart, study, grid, add, percent, percent);
  explain(chart, "solved", "proven");
  return chart;
}

}  // namespace coppice::report
