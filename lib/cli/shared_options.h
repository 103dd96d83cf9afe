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
void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records);

}  // namespace coppice::cli
