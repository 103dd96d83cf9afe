// Learning a heuristic network: from labelled trees, by bootstrap, or by value iteration.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/random.h"
#include "nn/board_batch.h"
#include "search/labelled_tree.h"
#include "training/trainer.h"

namespace coppice::training {

// What each network makes of them is in docs/guides.md.
struct HeuristicSizes {
  int channels;
  int blocks;
  int embedding;
  int layers = 0;
  int tail = 0;
  int side = 0;
  bool one_hot = true;
};

struct HeuristicLoss {
  bool ranks = false;  // L*, and otherwise L2
  double overestimate_weight = 1;
  // For L*.
  double regression_weight = 0;  // of L2 beside it
  double temperature = 1;        // in units of cost
  // L* compares every state on the plan with every state off it. This leaves out the pairs that never wait in
  // one open list, which are all that stop it from learning a greedy search.
  bool open_pairs_only = false;
  // The area under the curve, in place of L*. It has a regression weight and a temperature too.
  bool by_area = false;
  double gap_before_a_plan = 1;
};

struct HeuristicSettings {
  HeuristicLoss loss;
  int updates_per_epoch = 500;
  int batch = 32;               // instances
  int states = 128;             // from each of them
  int most_cells = 1;           // on any of their boards
  double learning_rate = 2e-3;  // falls linearly to zero
  double weight_decay = 0.1;
  double max_gradient_norm = 1;
};

struct BootstrapSettings {
  int instances = 2000;  // searched in a round
  int detours = 0;
  HeuristicLoss for_coverage{};  // the loss from the first round that solves under half
};

struct DaviSettings {
  int most_moves = 0;    // K; 0 leaves it to the domain
  int check_every = 20;  // C
  double threshold = 8;  // epsilon
  bool by_walk = false;  // no target network, and no successors
};

// Instances without labels, and the calls of their Domain.
class Problems {
 public:
  virtual ~Problems() = default;
  virtual size_t size() const = 0;
  virtual BoardFeatures features(size_t index) const = 0;
  virtual search::Result solve(size_t index, const search::Settings& settings,
                               const GuideMaker& guides) const = 0;
  virtual search::LabelledTree label(size_t index, const search::LabelSettings& settings,
                                     const GuideMaker& guides, Rng& rng) const = 0;
  virtual search::Scrambles scramble(size_t index, const search::ScrambleSettings& settings,
                                     Rng& rng) const = 0;
  virtual BoundLesson lesson(size_t index, const search::Limits& limits, Rng& rng) const = 0;
};

// What the methods that search work on.
struct Workload {
  const Problems& training;
  const Problems& validation;
  search::Limits limits;                         // of each search
  std::function<void(const std::string&)> tell;  // a line for the user
  double validation_seconds = kForever;          // for all of one validation's searches
};

// How many boards of this size a thread can train on at once, in a few hundred megabytes. For cnn and coat
// each state is a board.
int boards_in_memory(nn::HeuristicKind kind, int cells);

// An untrained network's description, for boards with these planes and kinds of piece.
nn::Model heuristic_model(const std::string& domain, nn::HeuristicKind kind, const BoardFeatures& board,
                          const HeuristicSizes& sizes);

// The examples and the problems must outlive the trainer.
std::unique_ptr<Trainer> make_supervised_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                 const Examples& training, const Examples& validation,
                                                 const Hardware& hardware);
// Example i is the tree of training problem i.
std::unique_ptr<Trainer> make_anytime_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                              const Examples& examples, const Workload& work,
                                              const Hardware& hardware);
std::unique_ptr<Trainer> make_bound_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                            const Workload& work, const Hardware& hardware);
std::unique_ptr<Trainer> make_bootstrap_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                const BootstrapSettings& bootstrap, const Workload& work,
                                                const Hardware& hardware);
std::unique_ptr<Trainer> make_davi_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                           const DaviSettings& davi, const Workload& work,
                                           const Hardware& hardware);

}  // namespace coppice::training
