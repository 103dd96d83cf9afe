// The trainers as stages: examples in, checkpoints out.
#pragma once

#include <optional>
#include <string>

#include "stages/expand.h"
#include "stages/model_file.h"
#include "training/episodes.h"
#include "training/untrained.h"

namespace coppice::stages {

struct TrainOptions {
  int default_epochs;  // with neither limit given
  int first_interval;  // between checkpoints
  std::optional<int> checkpoint_every;
  std::optional<int> held_back;  // the most instances to hold back for validation
  std::optional<int> epochs;
  double seconds = kForever;
  std::string device = "auto";
  std::string precision = "auto";
  std::string validate;
  std::string log_folder;
  ModelOptions model{};
};

struct EpisodeTrainOptions {
  static constexpr int kStateWidth = 64;  // of a network that sees no tree

  TrainOptions train{.default_epochs = 150, .first_interval = 5};
  training::EpisodeSettings settings;
  TreeOptions trees;
  // Kept in the model, as the exploration is. These replace the values of one that training goes on from.
  std::optional<double> reward_scale;
  std::optional<double> gamma;
  std::optional<int> episode_steps;
  std::optional<int> width;
  training::NetworkSizes sizes{};  // but for the width
};

struct PpoOptions : EpisodeTrainOptions {
  // Empty: as the model, else a tree policy with learned expansion.
  std::string policy;
  std::string expansion;
  std::string readout;  // empty: as the model, else the paper's with its expansion
  std::optional<double> persistence;
  training::PpoSettings ppo;
};

struct AlphaZeroOptions : EpisodeTrainOptions {
  std::string planner;  // empty: the model's own
  std::string choose;
  double value_weight = 1;
};

void train_ppo(stream::Job& job, const PpoOptions& options);
void train_alphazero(stream::Job& job, const AlphaZeroOptions& options);

}  // namespace coppice::stages
