// Proximal policy optimisation of the tree policy and its budget-conditioned value.
#pragma once

#include <functional>
#include <memory>

#include "planning/episode.h"
#include "training/trainer.h"

namespace coppice::training {

inline constexpr double kUsualRewardScale = 0.02;

struct PpoSettings {
  int width = 32;

  int steps_per_epoch = 5000;
  int passes = 4;
  int batch = 250;
  double learning_rate = 1e-3;  // falls linearly to zero
  double clip = 0.2;
  double gamma = 0.99;
  double lambda = 0.95;
  double entropy = 0.01;
  double max_gradient_norm = 0.5;
};

// An untrained network's description.
nn::Model tree_policy_model(const std::string& domain, planning::Shape shape, const PpoSettings& settings);

// Where episodes come from. Each call is given the current weights.
struct Experience {
  // Episodes sampled from that policy, with their trees.
  std::function<std::vector<planning::Episode>(const nn::Model&, int epoch)> collect;
  std::function<std::optional<double>(const nn::Model&)> validate;
};

std::unique_ptr<Trainer> make_ppo_trainer(const Checkpoint& start, const PpoSettings& settings,
                                          Experience experience, const Hardware& hardware);

}  // namespace coppice::training
