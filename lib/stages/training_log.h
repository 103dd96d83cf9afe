// --log-dir: each epoch's figures, as a line of JSON and as a TensorBoard event.
//
// The files are named after the run's settings, so other runs in the folder are left alone, and a resumed
// run finds its own. The lines are the record, and the events are made from them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stream/records.h"
#include "training/trainer.h"

namespace coppice::stages {

class TrainingLog {
 public:
  // Keeps this run's lines up to `last_epoch`: later ones are of work that no checkpoint holds.
  TrainingLog(const std::filesystem::path& folder, const pb::Command& command, int first_epoch,
              int last_epoch);

  // Replaces any line for the same epoch.
  void add(const training::Checkpoint& checkpoint);

 private:
  void rewrite_up_to(int epoch);

  std::filesystem::path lines_path_;
  std::filesystem::path events_path_;
  int last_epoch_ = 0;
};

}  // namespace coppice::stages
