// What can be measured of one result.
#pragma once

#include <optional>
#include <span>

#include "report/study.h"

namespace coppice::report {

enum class Measure {
  kCoverage,
  kCost,
  kEffort,
  kSeconds,
  kReturn,
  kSteps,
  kPrimalIntegral,
  kProvenGap,
  kOptimalGap
};

// The stretch of a search that the primal integral covers.
struct Horizon {
  float TracePoint::* clock = &TracePoint::seconds;
  double length = 1;
};

// The mean over the horizon of a gap that is 1 before the first plan and then (cost - best) / cost.
double primal_integral(std::span<const TracePoint> trace, double best, Horizon horizon);

// (cost - optimum) / optimum. Nothing without a plan, or where that has no finite value.
std::optional<double> optimal_gap(const Result& result);

// Nothing where the result has no such value, as a cost without a plan.
std::optional<double> measure(Measure what, const Result& result, const Comparison& comparison,
                              Horizon horizon);

}  // namespace coppice::report
