#include "report/measures.h"

namespace coppice::report {
namespace {

double gap_above(double cost, double least) { return cost > least ? 1 - least / cost : 0; }

}  // namespace

double primal_integral(std::span<const TracePoint> trace, double best, Horizon horizon) {
  double area = 0;
  double since = 0;
  double gap = 1;
  for (const TracePoint& point : trace) {
    const double when = point.*horizon.clock;
    if (when >= horizon.length) break;
    if (point.cost == kForever) continue;
    area += gap * (when - std::exchange(since, when));
    gap = gap_above(point.cost, best);
  }
  return (area + gap * (horizon.length - since)) / horizon.length;
}

std::optional<double> optimal_gap(const Result& result) {
  if (!result.solved() || !result.optimum) return std::nullopt;
  if (result.cost == *result.optimum) return 0;
  return *result.optimum > 0 ? std::optional(result.cost / *result.optimum - 1) : std::nullopt;
}

std::optional<double> measure(Measure what, const Result& result, const Comparison& comparison,
                              Horizon horizon) {
  const auto if_solved = [&](double value) { return result.solved() ? std::optional(value) : std::nullopt; };
  switch (what) {
    case Measure::kCoverage:
      return result.solved() ? 1 : 0;
    case Measure::kCost:
      return if_solved(result.cost);
    case Measure::kEffort:
      return result.effort;
    case Measure::kSeconds:
      return result.seconds;
    case Measure::kReturn:
      return result.total_reward;
    case Measure::kSteps:
      return result.steps;
    case Measure::kPrimalIntegral:
      return primal_integral(result.trace, comparison.instances[result.instance].best, horizon);
    case Measure::kProvenGap:
      return if_solved(gap_above(result.cost, result.lower_bound));
    case Measure::kOptimalGap:
      return optimal_gap(result);
  }
  return std::nullopt;
}

}  // namespace coppice::report
