#include "report/study.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>

#include "core/distinct.h"
#include "core/errors.h"

namespace coppice::report {
namespace {

void read_solution(const pb::Solution& solution, bool whole_trace, Result& result) {
  result.proven = solution.status() == pb::Solution::optimal || solution.status() == pb::Solution::unsolvable;
  if (solution.has_cost()) result.cost = solution.cost();
  result.lower_bound = solution.has_lower_bound() ? solution.lower_bound() : kForever;
  result.effort = static_cast<double>(solution.expansions());
  result.seconds = solution.seconds();
  double last_cost = kForever;
  for (const auto& point : solution.trace()) {
    const double cost = point.has_cost() ? point.cost() : kForever;
    if (std::exchange(last_cost, cost) == cost && !whole_trace) continue;
    result.trace.push_back({static_cast<float>(point.seconds()), static_cast<float>(point.expansions()), cost,
                            point.lower_bound()});
  }
}

void read_episode(const pb::Episode& episode, Result& result) {
  result.of_episode = true;
  result.effort = static_cast<double>(episode.transitions());
  result.seconds = episode.seconds();
  result.total_reward = episode.return_();
  result.steps = episode.actions_size();
  result.budget = episode.budget();
}

std::string name_of(const Row& keys) {
  std::vector<std::string> parts;
  for (const auto& key : keys.items()) {
    if (key.value().is_null()) continue;
    parts.push_back((key.key() == "label" ? "" : key.key() + "=") + plain_cell(key.value()));
  }
  return parts.empty() ? "no " + keys.begin().key() : fmt::to_string(fmt::join(parts, " "));
}

}  // namespace

Result result_of(const pb::Record& record, std::optional<double> optimum, bool whole_trace) {
  Result result{.hash = stream::content_hash(*stream::instance_of(record)), .optimum = optimum};
  const pb::Solution* solution = stream::solution_of(record);
  solution != nullptr ? read_solution(*solution, whole_trace, result)
                      : read_episode(record.episode(), result);
  const pb::ModelUse& model = solution != nullptr ? solution->model() : record.episode().model();
  result.has_model = solution != nullptr ? solution->has_model() : record.episode().has_model();
  if (model.has_seen_in_training()) result.seen_in_training = model.seen_in_training();
  result.epoch = model.epoch();
  result.train_seed = model.train_seed();
  result.train_seconds = model.train_seconds();
  return result;
}

std::span<const Result> Run::on(uint32_t instance) const {
  return {std::ranges::lower_bound(results, instance, {}, &Result::instance),
          std::ranges::upper_bound(results, instance, {}, &Result::instance)};
}

void Study::check(Result& result) {
  result.instance = known_places_.try_emplace(result.hash, known_.size()).first->second;
  if (result.instance == known_.size()) known_.push_back({result.hash});
  Known& known = known_[result.instance];
  known.best = std::min(known.best, result.cost);
  known.lower_bound = std::max(known.lower_bound, result.lower_bound);
  if (result.optimum) known.best = std::min(known.best, std::max(*result.optimum, known.lower_bound));
  if (known.lower_bound > known.best) {
    throw DataError("the results disagree: one has a plan of cost {}, and another claims {}", known.best,
                    known.lower_bound == kForever ? "that there is none"
                                                  : fmt::format("a lower bound of {}", known.lower_bound));
  }
}

size_t Study::add(const Row& keys, Result result) {
  check(result);
  const size_t run = run_of(keys, result.of_episode);
  runs_[run].results.push_back(std::move(result));
  return run;
}

size_t Study::run_of(const Row& keys, bool of_episodes) {
  if (!runs_.empty() && runs_[last_run_].of_episodes == of_episodes && runs_[last_run_].keys == keys)
    return last_run_;
  last_run_ = run_places_.try_emplace(keys.dump() + (of_episodes ? 'e' : 's'), runs_.size()).first->second;
  if (last_run_ == runs_.size()) runs_.push_back({keys, name_of(keys), of_episodes});
  return last_run_;
}

void Study::finish(const std::string& baseline) {
  link_runs();
  const auto is_baseline = [&](size_t run) { return runs_[run].name == baseline; };
  bool found = baseline.empty();
  std::vector<uint32_t> places(known_.size());
  for (Comparison& comparison : comparisons_) {
    found = std::ranges::stable_partition(comparison.runs, is_baseline).begin() != comparison.runs.begin() ||
            found;
    pair_results(comparison, places);
  }
  if (!found)
    throw UsageError("--baseline: no run is called '{}'{}", baseline,
                     runs_.empty() ? "" : "; the first is '" + runs_[0].name + "'");
}

void Study::link_runs() {
  constexpr size_t kNone = ~size_t{0};
  boost::disjoint_sets_with_storage<> links(runs_.size());
  std::vector<std::array<size_t, 2>> first_runs(known_.size(), {kNone, kNone});  // of each kind
  for (size_t run = 0; run < runs_.size(); ++run) {
    for (const Result& result : runs_[run].results) {
      size_t& first = first_runs[result.instance][result.of_episode ? 1 : 0];
      first == kNone ? void(first = run) : links.union_set(first, run);
    }
  }
  std::vector<size_t> comparison_of_root(runs_.size(), kNone);
  for (size_t run = 0; run < runs_.size(); ++run) {
    size_t& comparison = comparison_of_root[links.find_set(run)];
    if (comparison == kNone) {
      comparison = comparisons_.size();
      comparisons_.emplace_back();
    }
    comparisons_[runs_[run].comparison = comparison].runs.push_back(run);
  }
}

// `places` is scratch space, with an entry for each instance of the study.
void Study::pair_results(Comparison& comparison, std::vector<uint32_t>& places) {
  std::vector<std::pair<uint64_t, uint32_t>> members;
  for (const size_t run : comparison.runs) {
    for (const Result& result : runs_[run].results) members.emplace_back(result.hash, result.instance);
  }
  keep_distinct(members);
  for (const auto& [hash, instance] : members) {
    places[instance] = comparison.instances.size();
    comparison.instances.push_back({known_[instance].best});
  }
  for (const size_t run : comparison.runs) {
    std::vector<Result>& results = runs_[run].results;
    for (Result& result : results) result.instance = places[result.instance];
    std::ranges::sort(results, {}, &Result::instance);
    for (auto first = results.begin(), end = first; first != results.end(); first = end) {
      while (end != results.end() && end->instance == first->instance) ++end;
      for (Result& result : std::span(first, end)) result.share = 1 / static_cast<double>(end - first);
      Comparison::Instance& instance = comparison.instances[first->instance];
      ++instance.tried_by;
      instance.solved_by += std::ranges::all_of(first, end, &Result::solved) ? 1 : 0;
    }
  }
}

}  // namespace coppice::report
