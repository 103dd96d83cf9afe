// The trainers as stages: examples in, checkpoints out.
#pragma once

#include <optional>
#include <string>

#include "stages/expand.h"
#include "stages/model_file.h"
#include "training/episodes.h"
#include "training/heuristic.h"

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

struct EpisodeTrainOptions {
  TrainOptions train{.default_epochs = 150, .checkpoint_every = 5, .held_back = 96};
  training::EpisodeSettings settings;
  TreeOptions trees;
  // Kept in the model, as the exploration is. These replace the values of one that training goes on from.
  std::optional<double> reward_scale;
};

struct PpoOptions : EpisodeTrainOptions {
  static constexpr int kTreeWidth = 32;
  static constexpr int kStateWidth = 64;

  // Empty: as the model, else a tree policy with learned expansion.
  std::string policy;
  std::string expansion;
  std::optional<int> width;
  training::PpoSettings ppo;
};

struct AlphaZeroOptions : EpisodeTrainOptions {
  std::string planner;  // empty: the model's own
  std::string choose;
  int width = 64;
  double value_weight = 1;
};

void train_heuristic(stream::Job& job, const HeuristicOptions& options);
void train_ppo(stream::Job& job, const PpoOptions& options);
void train_alphazero(stream::Job& job, const AlphaZeroOptions& options);

}  // namespace coppice::stages
