// Supervised training of a heuristic network on labelled search trees.
#pragma once

#include <memory>
#include <vector>

#include "core/features.h"
#include "training/trainer.h"

namespace coppice::training {

struct HeuristicSettings {
  int channels = 32;
  int blocks = 3;
  int embedding = 64;
  int tail = 32;
  int updates_per_epoch = 500;
  int batch = 32;               // trees
  int states = 128;             // drawn from each tree of a batch
  double learning_rate = 2e-3;  // falls linearly to zero
  double overestimate_weight = 32;
  double weight_decay = 0.1;
  double max_gradient_norm = 1;
};

// One instance and its labelled states.
struct Example {
  struct State {
    float base;
    float cost_to_go;
    bool exact;  // otherwise cost_to_go is a lower bound
  };
  BoardFeatures board;
  std::vector<State> states;
  std::vector<Piece> pieces;  // [states, pieces per state]
};

// An untrained network's description, for boards with these planes and kinds of piece.
nn::Model incremental_model(const std::string& domain, const BoardFeatures& board,
                            const HeuristicSettings& settings);

// The examples must outlive the trainer.
std::unique_ptr<Trainer> make_heuristic_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                std::span<const Example> training,
                                                std::span<const Example> validation,
                                                const Hardware& hardware);

}  // namespace coppice::training
