// Two runs against each other, with a dot for each instance.
#pragma once

#include "report/plots.h"
#include "report/quantities.h"

namespace coppice::report {

// The baseline against the run at this place in the comparison.
Chart scatter_plot(const PlotInput& input, const Comparison& comparison, size_t other, const Quantity& what);
// Of the only two runs. It has no series if there is nothing to compare.
Chart first_scatter(const PlotInput& input, const Quantity& what);

}  // namespace coppice::report
