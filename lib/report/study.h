// All the results that evaluate has read, sorted into runs and paired by instance.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/stop.h"
#include "report/table.h"
#include "stream/records.h"

namespace coppice::report {

struct TracePoint {
  float seconds;
  float expansions;
  double cost;  // kForever before the first plan
  double lower_bound;
};

// A solution or an episode.
struct Result {
  uint64_t hash;          // of its instance
  uint32_t instance = 0;  // its place in the study, and after finish() in its comparison
  bool of_episode = false;
  bool proven = false;  // optimal or unsolvable
  bool has_model = false;
  std::optional<bool> seen_in_training;
  std::optional<double> optimum;
  double cost = kForever;  // of a plan that solves the instance
  double lower_bound = 0;
  double effort = 0;  // expansions or transitions
  double seconds = 0;
  double total_reward = 0;
  uint32_t steps = 0;
  uint32_t budget = 0;
  uint32_t epoch = 0;
  uint64_t train_seed = 0;
  double train_seconds = 0;
  double share = 1;  // one over the number of results that its run has for this instance
  std::vector<TracePoint> trace;

  bool solved() const { return cost != kForever; }
};

// Without `whole_trace`, only the points with a better plan are kept.
Result result_of(const pb::Record& record, std::optional<double> optimum, bool whole_trace);

// The results that share one value of the keys, and are all solutions or all episodes.
struct Run {
  Row keys;
  std::string name;
  bool of_episodes;
  std::vector<Result> results;  // after finish(), in order of instance
  size_t comparison = 0;

  std::span<const Result> on(uint32_t instance) const;
};

// Runs of one kind that are linked by sharing instances.
struct Comparison {
  struct Instance {
    double best;  // the given optimum, or the least cost read; kForever if there is neither
    size_t tried_by = 0;
    size_t solved_by = 0;  // the runs in which every result for it is solved
  };
  std::vector<size_t> runs;         // the first is the baseline
  std::vector<Instance> instances;  // in order of hash, so that the order of the input does not matter

  bool all_tried(const Result& result) const { return instances[result.instance].tried_by == runs.size(); }
  bool all_solved(const Result& result) const { return instances[result.instance].solved_by == runs.size(); }
};

class Study {
 public:
  // Throws DataError if the result contradicts an earlier one for its instance.
  void check(Result& result);
  // Checks the result and keeps it. Returns its run.
  size_t add(const Row& keys, Result result);
  // `baseline` names the run that others are compared with; if empty, that is the first read.
  void finish(const std::string& baseline);

  const std::vector<Run>& runs() const { return runs_; }
  const std::vector<Comparison>& comparisons() const { return comparisons_; }
  const Comparison& comparison_of(const Run& run) const { return comparisons_[run.comparison]; }

 private:
  struct Known {
    uint64_t hash;
    double best = kForever;
    double lower_bound = 0;
  };

  size_t run_of(const Row& keys, bool of_episodes);
  void link_runs();
  void pair_results(Comparison& comparison, std::vector<uint32_t>& places);

  std::vector<Run> runs_;
  std::unordered_map<std::string, size_t> run_places_;
  size_t last_run_ = 0;
  std::vector<Known> known_;
  std::unordered_map<uint64_t, uint32_t> known_places_;
  std::vector<Comparison> comparisons_;
};

}  // namespace coppice::report
