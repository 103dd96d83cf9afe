#include "report/evaluate.h"

#include <algorithm>
#include <unordered_map>

#include "core/errors.h"
#include "core/stop.h"
#include "report/check.h"
#include "report/optima.h"
#include "report/rows.h"

namespace coppice::report {
namespace {

Row mean(double total, size_t count) { return count == 0 ? Row() : Row(total / static_cast<double>(count)); }

// The results that share one value of the keys, and are all solutions or all episodes.
struct Group {
  struct Curve {
    uint64_t instance;
    std::vector<Improvement> improvements;
  };
  Row keys;
  bool of_episodes = false;
  size_t instances = 0;
  size_t solved = 0;
  size_t optimal = 0;
  double cost = 0;
  double total_reward = 0;
  double steps = 0;
  double seconds = 0;
  uint64_t effort = 0;  // expansions or transitions
  std::vector<Curve> curves{};
};

class Summary {
 public:
  explicit Summary(const EvaluateOptions& options)
      : options_(options),
        keys_(options.group_by.empty() ? std::vector<std::string>{"label"} : options.group_by) {}

  void add(const pb::Solution& solution, std::optional<double> optimum) {
    Group& group = group_of(row_of(solution, false), false);
    ++group.instances;
    group.solved += solution.has_cost() ? 1 : 0;
    group.optimal += solution.status() == pb::Solution::optimal ? 1 : 0;
    group.cost += solution.cost();
    group.effort += solution.expansions();
    group.seconds += solution.seconds();

    Group::Curve& curve =
        group.curves.emplace_back(Group::Curve{stream::content_hash(solution.instance()), {}});
    for (const auto& point : solution.trace()) {
      const double when =
          options_.horizon_expansions ? static_cast<double>(point.expansions()) : point.seconds();
      if (point.has_cost()) curve.improvements.push_back({when, point.cost()});
    }
    double& best = best_.try_emplace(curve.instance, kForever).first->second;
    best = std::min({best, optimum.value_or(kForever), solution.has_cost() ? solution.cost() : kForever});
  }

  void add(const pb::Episode& episode) {
    Group& group = group_of(row_of(episode), true);
    ++group.instances;
    group.solved += episode.solved() ? 1 : 0;
    group.total_reward += episode.return_();
    group.steps += episode.actions_size();
    group.effort += episode.transitions();
    group.seconds += episode.seconds();
  }

  std::vector<Row> rows() const {
    std::vector<Row> rows;
    for (const Group& group : groups_) {
      Row& row = rows.emplace_back(group.keys);
      // A key that was grouped by keeps its value where a total has the same name.
      row.emplace("instances", group.instances);
      row.emplace("solved", group.solved);
      if (group.of_episodes) {
        row.emplace("mean_return", mean(group.total_reward, group.instances));
        row.emplace("mean_steps", mean(group.steps, group.instances));
        row.emplace("transitions", group.effort);
        row.emplace("seconds", group.seconds);
      } else {
        row.emplace("optimal", group.optimal);
        row.emplace("mean_cost", mean(group.cost, group.solved));
        row.emplace("mean_expansions", mean(static_cast<double>(group.effort), group.instances));
        row.emplace("mean_seconds", mean(group.seconds, group.instances));
        row.emplace("primal_integral", mean(total_integral(group), group.instances));
      }
    }
    return rows;
  }

 private:
  Group& group_of(const Row& row, bool of_episodes) {
    Row keys;
    for (const std::string& key : keys_) {
      const bool needs_model =
          key == "train_seed" || key == "epoch" || key == "train_seconds" || key == "seen_in_training";
      if (!needs_model && !row.contains(key))
        throw UsageError("--group-by: '{}' is not one of the keys that --each shows", key);
      keys[key] = row.value(key, Row());
    }
    const auto [entry, is_new] = places_.try_emplace(keys.dump() + (of_episodes ? 'e' : 's'), groups_.size());
    if (is_new) groups_.push_back({std::move(keys), of_episodes});
    return groups_[entry->second];
  }

  double total_integral(const Group& group) const {
    const double horizon = options_.horizon_expansions ? static_cast<double>(*options_.horizon_expansions)
                                                       : options_.horizon_seconds;
    double total = 0;
    for (const auto& curve : group.curves)
      total += primal_integral(curve.improvements, best_.at(curve.instance), horizon);
    return total;
  }

  const EvaluateOptions& options_;
  std::vector<std::string> keys_;
  std::vector<Group> groups_;
  std::unordered_map<std::string, size_t> places_;
  std::unordered_map<uint64_t, double> best_;  // by instance
};

}  // namespace

double primal_integral(std::span<const Improvement> improvements, double best, double horizon) {
  double area = 0;
  double since = 0;
  double gap = 1;
  for (const auto& [when, cost] : improvements) {
    if (when >= horizon) break;
    area += gap * (when - since);
    since = when;
    gap = cost > best ? (cost - best) / cost : 0;
  }
  return (area + gap * (horizon - since)) / horizon;
}

void evaluate(stream::Reader& reader, const EvaluateOptions& options, stream::OutputFile& output) {
  if (options.horizon_seconds <= 0 || options.horizon_expansions == 0U)
    throw UsageError("the horizon must be above zero");
  if (options.each && !options.group_by.empty()) throw UsageError("give --each or --group-by, not both");
  const Optima optima = options.optimal.empty() ? Optima() : Optima(options.optimal);
  Summary summary(options);
  std::vector<Row> rows;
  size_t results = 0;
  size_t with_optimum = 0;
  while (const auto record = reader.next()) {
    throw_if_stopped();
    reader.expect(*record, {stream::Kind::kSolution, stream::Kind::kEpisode, stream::Kind::kTree});
    const pb::Instance& instance = *stream::instance_of(*record);
    const pb::Solution& solution = record->has_tree() ? record->tree().solution() : record->solution();
    const std::optional<double> optimum = optima.of(instance);
    ++results;
    with_optimum += optimum && !record->has_episode() ? 1 : 0;
    try {
      record->has_episode() ? check_episode(record->episode()) : check_solution(solution, optimum);
    } catch (const DataError& error) {
      throw DataError("{}, {}: {}", reader.place(), stream::describe(instance), error.what());
    }
    if (!options.each) {
      record->has_episode() ? summary.add(record->episode()) : summary.add(solution, optimum);
      continue;
    }
    rows.push_back(record->has_episode() ? row_of(record->episode())
                                         : row_of(solution, options.format != "table"));
    // The other formats must see every row to know their columns.
    if (options.format == "jsonl") output.write(format_rows(std::exchange(rows, {}), options.format));
  }
  if (!options.optimal.empty() && results > 0 && with_optimum == 0) {
    throw DataError("{}: no index or name in it matches a solution, so nothing was checked", options.optimal);
  }
  output.write(format_rows(options.each ? rows : summary.rows(), options.format));
}

}  // namespace coppice::report
