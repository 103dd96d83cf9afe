// The trainers as stages: examples in, checkpoints out.
#pragma once

#include <optional>
#include <string>

#include "stages/model_file.h"
#include "training/heuristic.h"
#include "training/ppo.h"

namespace coppice::stages {

struct TrainOptions {
  int default_epochs;  // with neither limit given
  int checkpoint_every;
  int held_back;  // the most instances to hold back for validation
  std::optional<int> epochs{};
  double seconds = kForever;
  std::string device = "auto";
  std::string validate{};
  std::string log_folder{};
  ModelOptions model{};
};

struct HeuristicOptions {
  TrainOptions train{.default_epochs = 20, .checkpoint_every = 2, .held_back = 300};
  training::HeuristicSettings settings;
};

struct PpoOptions {
  TrainOptions train{.default_epochs = 80, .checkpoint_every = 5, .held_back = 96};
  training::PpoSettings settings;
  Range budget{0, 20};
  // Kept in the model. These replace the values of one that training goes on from.
  std::optional<double> exploration;
  std::optional<double> reward_scale;
};

void train_heuristic(stream::Job& job, const HeuristicOptions& options);
void train_ppo(stream::Job& job, const PpoOptions& options);

}  // namespace coppice::stages
