// A trainer's epochs, with their checkpoints, logs and progress.
//
// Checkpoints that stay in the stream are placed by epoch, so that they do not depend on the clock. Between
// them an interim checkpoint is kept up to date by the clock, for --resume.
#pragma once

#include <optional>

#include "stages/train.h"

namespace coppice::stages {

// The run's limits count from `first`. The trainer was made from `resumed`, if there is one.
void run_epochs(stream::Job& job, const TrainOptions& options, double epochs, training::Trainer& trainer,
                training::Checkpoint first, std::optional<training::Checkpoint> resumed);

}  // namespace coppice::stages
