// Plots of solutions' traces, on the instances that all compared runs tried. A chart with no series has
// nothing to show.
#pragma once

#include "report/chart.h"
#include "report/study.h"

namespace coppice::report {

using Clock = float TracePoint::*;

Chart anytime_plot(const Study& study, Clock clock);
Chart coverage_plot(const Study& study, Clock clock);

}  // namespace coppice::report
