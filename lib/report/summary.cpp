#include "report/summary.h"

#include <algorithm>
#include <set>

#include "report/bootstrap.h"

namespace coppice::report {
namespace {

struct Column {
  std::string key;
  Measure measure;
};

// A key that was grouped by keeps its value where a figure has the same name.
void put(Row& row, const std::string& key, std::optional<double> value) {
  row.emplace(key, value ? Row(*value) : Row());
}

void put(Row& row, const std::string& key, const Estimate& estimate) {
  put(row, key, estimate.value);
  const auto interval = estimate.interval();
  put(row, key + "_low", interval ? std::optional(interval->low) : std::nullopt);
  put(row, key + "_high", interval ? std::optional(interval->high) : std::nullopt);
}

class RunSummary {
 public:
  RunSummary(const Study& study, const Run& run, const Bootstrap& bootstrap, Horizon horizon)
      : run_(run),
        comparison_(study.comparison_of(run)),
        baseline_(study.runs()[comparison_.runs[0]]),
        bootstrap_(bootstrap),
        horizon_(horizon) {}

  Row row() const {
    Row row = run_.keys;
    add_totals_and_means(row);
    add_counts(row);
    if (comparison_.runs.size() > 1) add_comparison(row);
    return row;
  }

 private:
  template <class Test>
  size_t count_results(const Test& test) const {
    return std::ranges::count_if(run_.results, test);
  }

  template <class Test>
  size_t count_instances(const Test& test) const {
    size_t count = 0;
    std::optional<uint32_t> last;
    for (const Result& result : run_.results)
      count += test(result) && std::exchange(last, result.instance) != result.instance ? 1 : 0;
    return count;
  }

  double total(double Result::* field) const {
    double sum = 0;
    for (const Result& result : run_.results) sum += result.*field;
    return sum;
  }

  // Over every result of the run.
  Estimate mean(Measure what) const {
    std::vector<Observation> observations;
    for (const Result& result : run_.results) {
      if (const auto value = measure(what, result, comparison_, horizon_))
        observations.push_back({result.instance, result.train_seed, *value});
    }
    return bootstrap_.mean(observations);
  }

  // Over the chosen instances of this run, each counted once, in this run or the baseline.
  template <class Chosen>
  Estimate paired_mean(const Run& of, Measure what, const Chosen& chosen) const {
    std::vector<Observation> observations;
    std::optional<uint32_t> last;
    for (const Result& own : run_.results) {
      if (std::exchange(last, own.instance) == own.instance || !chosen(own)) continue;
      for (const Result& result : of.on(own.instance))
        observations.push_back({result.instance, result.train_seed,
                                measure(what, result, comparison_, horizon_).value(), result.share});
    }
    return bootstrap_.mean(observations);
  }

  void add_totals_and_means(Row& row) const {
    row.emplace("instances", run_.results.size());
    row.emplace("solved", count_results(&Result::solved));
    std::vector<Column> columns{{"mean_return", Measure::kReturn}, {"mean_steps", Measure::kSteps}};
    if (!run_.of_episodes) {
      row.emplace("optimal",
                  count_results([](const Result& result) { return result.proven && result.solved(); }));
      columns = {{"mean_cost", Measure::kCost},
                 {"mean_expansions", Measure::kEffort},
                 {"mean_seconds", Measure::kSeconds},
                 {"primal_integral", Measure::kPrimalIntegral}};
    }
    // The plain figures come first, so that a script may take columns by their place.
    std::vector<Estimate> means;
    for (const Column& column : columns) put(row, column.key, means.emplace_back(mean(column.measure)).value);
    if (run_.of_episodes) {
      row.emplace("transitions", plain_number(total(&Result::effort)));
      row.emplace("seconds", total(&Result::seconds));
    }
    for (size_t i = 0; i < columns.size(); ++i) put(row, columns[i].key, means[i]);
    put(row, "coverage", mean(Measure::kCoverage));
    if (!run_.of_episodes) put(row, "proven_gap", mean(Measure::kProvenGap));
    if (count_results([](const Result& result) { return result.optimum.has_value(); }) > 0) {
      put(row, "optimal_gap", mean(Measure::kOptimalGap));
      row.emplace("known_optima",
                  count_instances([](const Result& result) { return result.optimum.has_value(); }));
    }
  }

  void add_counts(Row& row) const {
    if (!run_.of_episodes)
      row.emplace("unsolvable",
                  count_results([](const Result& result) { return result.proven && !result.solved(); }));
    row.emplace("distinct_instances", count_instances([](const Result& /*result*/) { return true; }));
    std::set<uint64_t> seeds;
    std::set<std::pair<uint64_t, uint32_t>> checkpoints;
    for (const Result& result : run_.results) {
      if (!result.has_model) continue;
      seeds.insert(result.train_seed);
      checkpoints.emplace(result.train_seed, result.epoch);
    }
    if (seeds.empty()) return;
    row.emplace("train_seeds", seeds.size());
    row.emplace("checkpoints", checkpoints.size());
    const bool known =
        count_results([](const Result& result) { return result.has_model && !result.seen_in_training; }) == 0;
    row.emplace(
        "seen_in_training",
        known ? Row(count_instances([](const Result& result) { return result.seen_in_training == true; }))
              : Row());
  }

  void add_comparison(Row& row) const {
    const auto common = [&](const Result& result) { return comparison_.all_solved(result); };
    const std::vector<Column> on_common{
        {run_.of_episodes ? "steps" : "cost", run_.of_episodes ? Measure::kSteps : Measure::kCost},
        {run_.of_episodes ? "transitions" : "expansions", Measure::kEffort},
        {"seconds", Measure::kSeconds}};
    row.emplace("common_instances", count_instances(common));
    std::vector<Estimate> means;
    for (const Column& column : on_common)
      put(row, "common_" + column.key, means.emplace_back(paired_mean(run_, column.measure, common)));
    row.emplace("baseline", baseline_.name);
    if (&run_ == &baseline_) return;

    const auto shared = [&](const Result& result) { return !baseline_.on(result.instance).empty(); };
    row.emplace("paired_instances", count_instances(shared));
    for (const Column& column : {Column{"coverage", Measure::kCoverage},
                                 run_.of_episodes ? Column{"return", Measure::kReturn}
                                                  : Column{"primal_integral", Measure::kPrimalIntegral}}) {
      put(row, column.key + "_difference",
          paired_mean(run_, column.measure, shared).minus(paired_mean(baseline_, column.measure, shared)));
    }
    for (size_t i = 0; i < on_common.size(); ++i)
      put(row, on_common[i].key + "_difference",
          means[i].minus(paired_mean(baseline_, on_common[i].measure, common)));
  }

  const Run& run_;
  const Comparison& comparison_;
  const Run& baseline_;
  const Bootstrap& bootstrap_;
  Horizon horizon_;
};

}  // namespace

std::vector<Row> summarise(const Study& study, Horizon horizon, uint64_t random_seed, Threads& threads) {
  std::vector<Row> rows(study.runs().size());
  threads.for_each(study.comparisons().size(), [&](size_t i) {
    const Comparison& comparison = study.comparisons()[i];
    const Bootstrap bootstrap(comparison.instances.size(), random_seed);
    threads.for_each(comparison.runs.size(), [&](size_t member) {
      throw_if_stopped();
      const size_t run = comparison.runs[member];
      rows[run] = RunSummary(study, study.runs()[run], bootstrap, horizon).row();
    });
  });
  return rows;
}

}  // namespace coppice::report
