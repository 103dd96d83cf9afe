// Checks results and sums them up.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stream/reader.h"

namespace coppice::report {

struct EvaluateOptions {
  std::string format = "table";
  bool each = false;
  std::vector<std::string> group_by;  // empty: by label
  std::string optimal;
  double horizon_seconds = 1;
  std::optional<uint64_t> horizon_expansions;
};

struct Improvement {
  double when;
  double cost;
};

// The mean over the horizon of a gap that is 1 before the first plan and then (cost - best) / cost.
double primal_integral(std::span<const Improvement> improvements, double best, double horizon);

void evaluate(stream::Reader& reader, const EvaluateOptions& options, stream::OutputFile& output);

}  // namespace coppice::report
