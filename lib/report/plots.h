// The study's plots.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/parallel.h"
#include "report/chart.h"
#include "report/measures.h"

namespace coppice::report {

struct PlotOptions {
  std::string kind;  // empty for each: what suits the results
  std::string x;
  std::string y;
  std::string title;
};

struct PlotInput {
  const Study& study;
  Horizon horizon;
  uint64_t random_seed;
};

// Throws UsageError if the options do not suit the results, and DataError if there is nothing to draw.
Chart make_plot(const PlotInput& input, PlotOptions options);

// Every plot that has something to show.
std::vector<Chart> all_plots(const PlotInput& input, Threads& threads);

}  // namespace coppice::report
