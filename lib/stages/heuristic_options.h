// The options of train-heuristic. Most defaults depend on the network, the loss and the method.
#pragma once

#include "stages/solve.h"
#include "stages/train.h"
#include "training/heuristic.h"

namespace coppice::stages {

struct HeuristicOptions {
  static constexpr uint64_t kExpansions = 5000;
  static constexpr uint64_t kRegrownExpansions = 80;

  TrainOptions train{.default_epochs = 20, .first_interval = 2};
  std::string net;     // empty: the model's own, else incremental
  std::string method;  // empty: as the input allows
  std::string loss;    // empty: lstar, or l2 for davi
  bool admissible = false;
  std::string pairs;
  std::string preset = "small";
  std::string planes;
  std::optional<int> channels, blocks, embedding, layers, tail, side;

  training::HeuristicSettings settings;  // but for the loss and these
  std::optional<int> batch, states;
  std::optional<double> learning_rate, weight_decay, overestimate_weight, temperature, regression_weight,
      first_gap;

  LimitOptions limits;
  std::optional<int> round_instances, detours;
  std::optional<int> scramble, check_every;
  std::optional<double> threshold;
};

// kAnytime is the supervised method with --loss auc.
enum class Method { kSupervised, kBootstrap, kDavi, kWalk, kAnytime, kBound };

// The options with their defaults filled in.
struct Recipe {
  training::HeuristicSizes sizes;
  training::HeuristicSettings settings;
  training::BootstrapSettings bootstrap;
  training::DaviSettings davi;
  int held_back;
  uint64_t expansions;  // of each search, unless the options limit them
};

// Throws UsageError for a combination that has no meaning, and for an option that would be ignored.
Recipe choose_recipe(const HeuristicOptions& options, nn::HeuristicKind kind, Method method,
                     const GuideTuning& tuning);

// Large boards take fewer states from each instance.
void fit_to_boards(Recipe& recipe, const HeuristicOptions& options, nn::HeuristicKind kind, int most_cells);

// Throws UsageError if an option asks for another shape than that of the model that training goes on from.
void check_shape(const HeuristicOptions& options, const nn::Model& wanted, const nn::Model& saved);

void train_heuristic(stream::Job& job, const HeuristicOptions& options);

}  // namespace coppice::stages
