// expand-trees: episodes with a tree for each step, or labelled search trees.
#pragma once

#include <optional>
#include <string>

#include "planning/episode.h"
#include "stages/solve.h"

namespace coppice::stages {

// Episodes played side by side on one thread.
// Large trees are grown fewer at a time, or they would fill the memory.
constexpr size_t episodes_per_batch(bool on_gpu, int budget) {
  const size_t most = on_gpu ? 256 : 32;
  return std::clamp<size_t>(most * 200 / std::max(budget, 1), 1, most);
}
inline constexpr int kLargestBudget = 100'000;

// How trees are grown, in play and in training.
struct TreeOptions {
  std::optional<Range> budget;
  std::optional<double> exploration;  // the model's own, else the planner's usual
  bool reuse = false;
  double model_error = 0;

  bool given() const { return budget || exploration || reuse || model_error > 0; }
  void apply_to(planning::PlaySettings& settings) const;
};

struct ExpandOptions {
  std::string planner;  // empty: the model's own, else mcts
  TreeOptions trees;
  std::string expansion;  // empty: the model's own
  std::string choose;     // empty: the model's own
  std::optional<int> largest_tree;
  std::optional<int> rollout_steps;
  bool free_rollouts = false;
  std::string act = "greedy";
  std::optional<int> steps;
  bool no_trees = false;
  bool each_checkpoint = false;
  search::LabelSettings labelling;
  LimitOptions limits;
  ModelOptions model;
  std::string device = "auto";
  std::string label;
};

void expand_trees(stream::Job& job, const ExpandOptions& options);

// Throws DataError unless the network takes what the domain shows.
void check_shape(const nn::Model& model, const Domain& domain);

}  // namespace coppice::stages
