#include "report/rows.h"

#include <fmt/compile.h>

#include "core/errors.h"
#include "report/measures.h"

namespace coppice::report {
namespace {

constexpr size_t kMostKeys = 18;

Row number_or_null(bool present, double value) { return present ? plain_number(value) : Row(); }

Row trace_of(const pb::Solution& solution) {
  std::string text = "[";
  for (const auto& point : solution.trace()) {
    text += fmt::format(FMT_COMPILE(R"({}{{"expansions":{},"seconds":{},"cost":{},"lower_bound":{}}})"),
                        text.size() > 1 ? "," : "", point.expansions(), point.seconds(),
                        point.has_cost() ? fmt::to_string(point.cost()) : "null", point.lower_bound());
  }
  return raw_json(text += ']');
}

template <class Message>
Row start_row(const Message& result) {
  Row row = Row::object();
  row.get_ref<Row::object_t&>().reserve(kMostKeys);  // growing it would copy every value
  row["index"] = result.instance().index();
  row["name"] = result.instance().name();
  row["label"] = result.label();
  return row;
}

void add_model(Row& row, const pb::ModelUse& model) {
  row["train_seed"] = model.train_seed();
  row["epoch"] = model.epoch();
  row["train_seconds"] = model.train_seconds();
  row["seen_in_training"] = model.has_seen_in_training() ? Row(model.seen_in_training()) : Row();
}

Row row_of(const pb::Solution& solution, bool with_trace) {
  Row row = start_row(solution);
  row["status"] = pb::Solution::Status_Name(solution.status());
  row["stopped_by"] = pb::Solution::StoppedBy_Name(solution.stopped_by());
  row["cost"] = number_or_null(solution.has_cost(), solution.cost());
  row["lower_bound"] = number_or_null(solution.has_lower_bound(), solution.lower_bound());
  row["plan"] = solution.plan();
  row["expansions"] = solution.expansions();
  row["generated"] = solution.generated();
  row["seconds"] = solution.seconds();
  if (with_trace) row["trace"] = trace_of(solution);
  if (solution.has_model()) add_model(row, solution.model());
  return row;
}

Row row_of(const pb::Episode& episode) {
  Row row = start_row(episode);
  row["return"] = episode.return_();
  row["steps"] = episode.actions_size();
  row["solved"] = episode.solved();
  row["plan"] = episode.plan();
  row["budget"] = episode.budget();
  row["transitions"] = episode.transitions();
  row["seconds"] = episode.seconds();
  if (episode.has_model()) add_model(row, episode.model());
  return row;
}

}  // namespace

Row row_of(const pb::Record& record, bool with_trace) {
  return record.has_episode() ? row_of(record.episode()) : row_of(*stream::solution_of(record), with_trace);
}

void add_optimum(Row& row, const Result& result) {
  const std::optional<double> gap = optimal_gap(result);
  row["optimum"] = number_or_null(result.optimum.has_value(), result.optimum.value_or(0));
  row["optimal_gap"] = number_or_null(gap.has_value(), gap.value_or(0));
}

Row group_keys(const pb::Record& record, const std::vector<std::string>& keys) {
  Row values;
  if (keys.empty()) {
    values["label"] = stream::label_of(record);
    return values;
  }
  Row row = row_of(record, false);
  for (const std::string& key : keys) {
    const bool needs_model =
        key == "train_seed" || key == "epoch" || key == "train_seconds" || key == "seen_in_training";
    if (!needs_model && !row.contains(key))
      throw UsageError("--group-by: '{}' is not one of the keys that --each shows", key);
    values[key] = row[key];
  }
  return values;
}

}  // namespace coppice::report
