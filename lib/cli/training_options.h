// Groups of options that the trainers take.
#pragma once

#include "cli/shared_options.h"
#include "stages/train.h"

namespace coppice::cli {

// Each domain's value of a default, for a help text.
template <class Value>
std::string by_domain(Value planning::Tuning::* field) {
  return for_domains([&](const Domain& domain) {
    const Value value = domain.tuning().*field;
    return value == std::numeric_limits<Value>::max() ? "none" : fmt::to_string(value);
  });
}

void add_episode_training(Tool& tool, stages::EpisodeTrainOptions& options, const std::string& usual_budget);
void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records,
                  const std::string& usual_held_back);

}  // namespace coppice::cli
