// Checks results and sums them up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/plots.h"
#include "stream/job.h"

namespace coppice::report {

struct EvaluateOptions {
  std::string format = "table";
  bool each = false;
  std::vector<std::string> group_by;  // empty: by label
  std::string baseline;               // empty: the first run read
  std::string optimal;
  double horizon_seconds = 1;
  std::optional<uint64_t> horizon_expansions;
  std::string plot_path;
  PlotOptions plot;
  std::string report_path;
  int report_plans = 100;  // for each run
};

void evaluate(const stream::JobOptions& job, const EvaluateOptions& options, stream::OutputFile& output);

}  // namespace coppice::report
