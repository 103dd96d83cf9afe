// What a search is asked to do, and what it reports.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/stop.h"
#include "search/space.h"

namespace coppice::search {

struct Limits {
  double seconds = kForever;
  uint64_t expansions = std::numeric_limits<uint64_t>::max();
  uint64_t bytes = std::numeric_limits<uint64_t>::max();
};

// A* is weight 1, and weighted A* is `first`.
struct Settings {
  double weight = 1;
  double bound_share = 0.5;  // of the expansions after the first plan, spent on the least g + bound
  bool first = false;        // stop when a goal is selected for expansion
  double gap = 0;            // stop once cost - lower bound <= gap * cost
  int batch = 1;             // expansions whose children the guide estimates together
  Limits limits;
};

enum class Status { kUnsolved, kSolved, kOptimal, kUnsolvable };
enum class StoppedBy { kProof, kFirst, kGap, kTime, kExpansions, kMemory };

struct TracePoint {
  uint64_t expansions;
  double seconds;
  std::optional<double> cost;
  double lower_bound;
};

// Costs are in the user's units.
struct Result {
  Status status = Status::kUnsolved;
  StoppedBy stopped_by = StoppedBy::kProof;
  std::optional<double> cost;
  std::optional<double> lower_bound;  // absent only when unsolvable
  std::string plan;
  uint64_t expansions = 0;
  uint64_t generated = 0;
  std::vector<TracePoint> trace;
};

}  // namespace coppice::search
