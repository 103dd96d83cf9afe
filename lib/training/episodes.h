// The methods that learn from their own episodes: PPO and AlphaZero.
#pragma once

#include <functional>
#include <memory>

#include "planning/episode.h"
#include "training/trainer.h"

namespace coppice::training {

inline constexpr int kUsualPasses = 4;

// The domain's tuning supplies what is left empty.
struct EpisodeSettings {
  int steps_per_epoch = 5000;
  std::optional<int> passes;
  int batch = 250;
  std::optional<double> learning_rate;  // falls linearly to zero
  std::optional<double> lambda;
  double max_gradient_norm = 0.5;
};

struct PpoSettings {
  double clip = 0.2;
  std::optional<double> entropy;
  double message_dropout = 0;
  std::optional<double> expansion_learning_rate;
};

// Where episodes come from. Each call is given the current weights.
struct Experience {
  size_t parts;  // of an epoch, each of which is learned from in turn
  // Episodes sampled from that policy, with their trees.
  std::function<std::vector<planning::Episode>(const nn::Model&, int epoch, size_t part)> collect;
  std::function<std::optional<double>(const nn::Model&)> validate;
};

struct EpisodeTask {
  const Checkpoint& start;
  EpisodeSettings settings;
  planning::Tuning usual;
  int usual_passes;
  Experience experience;
  Hardware hardware;
};

std::unique_ptr<Trainer> make_ppo_trainer(const EpisodeTask& task, const PpoSettings& settings);
std::unique_ptr<Trainer> make_alphazero_trainer(const EpisodeTask& task, double value_weight);

}  // namespace coppice::training
