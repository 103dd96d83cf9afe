// Groups of options that several tools take.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/tool.h"
#include "domains/domain.h"
#include "stages/solve.h"
#include "stages/train.h"

namespace coppice::cli {

void add_model(Tool& tool, stages::ModelOptions& options, const std::string& help,
               const std::string& usual_checkpoint);
void add_bound(Tool& tool, std::string& bound, const std::string& help);
Value checkpoint(std::string& target, const std::string& usual);
void add_label(Tool& tool, std::string& label);
void add_search_limits(Tool& tool, stages::LimitOptions& options,
                       const std::string& usual_expansions = "no limit");
void add_device(Tool& tool, std::string& device, const std::string& help);

void add_trees(Tool& tool, stages::TreeOptions& options, const std::string& usual_budget);
void add_choose(Tool& tool, std::string& choose);
// Each domain's value of a default, for a help text.
template <class Value>
std::string by_domain(Value planning::Tuning::*field) {
  std::vector<std::string> parts;
  for (const Domain* domain : all_domains()) {
    const Value value = domain->tuning().*field;
    parts.push_back(domain->name() + " " +
                    (value == std::numeric_limits<Value>::max() ? "none" : fmt::to_string(value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}
void add_episode_training(Tool& tool, stages::EpisodeTrainOptions& options, const std::string& usual_budget);
void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records,
                  const std::string& usual_held_back);

}  // namespace coppice::cli
