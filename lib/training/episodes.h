// The methods that learn from their own episodes: PPO and AlphaZero.
#pragma once

#include <functional>
#include <memory>

#include "planning/episode.h"
#include "training/trainer.h"

namespace coppice::training {

inline constexpr double kUsualRewardScale = 0.02;

// For the settings that are left empty.
struct Pace {
  int passes;
  double learning_rate;
  double entropy;
};
inline constexpr Pace kUsualPace{4, 1e-3, 0.01};
// The expansion policy's gradient is noisy, so it gains more from fresh episodes than from more passes.
inline constexpr Pace kLearnedExpansionPace{1, 2e-3, 0.003};

struct EpisodeSettings {
  int steps_per_epoch = 5000;
  std::optional<int> passes;
  int batch = 250;
  std::optional<double> learning_rate;  // falls linearly to zero
  double gamma = 0.99;
  double lambda = 0.95;
  double max_gradient_norm = 0.5;
};

struct PpoSettings {
  double clip = 0.2;
  std::optional<double> entropy;
  double message_dropout = 0;
  double expansion_learning_rate = 1e-2;
};

// Untrained networks' descriptions.
nn::Model tree_policy_model(const std::string& domain, planning::Shape shape, int width,
                            bool learned_expansion);
nn::Model state_policy_model(const std::string& domain, planning::Shape shape, int width);
nn::Model alphazero_model(const std::string& domain, planning::Shape shape, int width, bool gumbel);

// Where episodes come from. Each call is given the current weights.
struct Experience {
  // Episodes sampled from that policy, with their trees.
  std::function<std::vector<planning::Episode>(const nn::Model&, int epoch)> collect;
  std::function<std::optional<double>(const nn::Model&)> validate;
};

struct EpisodeTask {
  const Checkpoint& start;
  EpisodeSettings settings;
  Pace usual;
  Experience experience;
  Hardware hardware;
};

std::unique_ptr<Trainer> make_ppo_trainer(const EpisodeTask& task, const PpoSettings& settings);
std::unique_ptr<Trainer> make_alphazero_trainer(const EpisodeTask& task, double value_weight);

}  // namespace coppice::training
