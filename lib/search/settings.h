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
  uint64_t bytes = std::numeric_limits<uint64_t>::max();  // for this search
  uint64_t run_bytes =
      std::numeric_limits<uint64_t>::max();  // for all threads, and the tables that they share

  // Building a table takes about twice its size.
  bool has_room_for_shared(uint64_t table_bytes) const { return 3 * table_bytes <= run_bytes; }
};

enum class Algorithm { kAwa, kAra, kRectangle, kBeam };

// A* is AWA* at weight 1, and weighted A* is AWA* with `first`.
struct Settings {
  double weight = 1;
  double bound_share = 0.5;  // of the expansions after the first plan, spent on the least g + bound
  bool first = false;        // stop when a goal is selected for expansion
  double gap = 0;            // stop once cost - lower bound <= gap * cost
  int batch = 1;             // expansions whose children the guide estimates together
  Limits limits;
  Algorithm algorithm = Algorithm::kAwa;
  int width = 1000;             // of a beam
  int aspect = 1;               // of rectangle search
  bool scouts = false;          // lets the space look for a first plan in its own way
  bool puts_off_guide = false;  // until the search has spent as much as the guide's set-up will
  bool keeps_tree = false;      // for labelling
  bool keeps_pruned = false;    // as leaves of that tree
};

enum class Status { kUnsolved, kSolved, kOptimal, kUnsolvable };
enum class StoppedBy { kProof, kFirst, kGap, kTime, kExpansions, kMemory, kBeam };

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

// What listing a state space shows of an estimate.
struct Audit {
  bool is_whole = false;
  uint64_t states = 0;
  uint64_t solvable_states = 0;  // the others cannot be overestimated
  uint64_t edges = 0;
  uint64_t overestimates = 0;
  uint64_t inconsistent_edges = 0;
};

}  // namespace coppice::search
