// Groups of options that several tools take.
#pragma once

#include "cli/tool.h"
#include "stages/solve.h"
#include "stages/train.h"

namespace coppice::cli {

void add_model(Tool& tool, stages::ModelOptions& options, const std::string& help,
               const std::string& usual_checkpoint);
void add_label(Tool& tool, std::string& label);
void add_search_limits(Tool& tool, stages::LimitOptions& options);
// For the tools whose networks run on the vector back end.
void add_cpu_device(Tool& tool);
void add_trees(Tool& tool, stages::TreeOptions& options, const std::string& usual_budget);
void add_choose(Tool& tool, std::string& choose);
template <class T>
std::string usual_pace(T training::Pace::*field) {
  return fmt::format("(default: {}, or {} where train-ppo collects with learned expansion)",
                     training::kUsualPace.*field, training::kLearnedExpansionPace.*field);
}
void add_episode_training(Tool& tool, stages::EpisodeTrainOptions& options, const std::string& usual_budget);
void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records);

}  // namespace coppice::cli
