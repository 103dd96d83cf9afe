// A heuristic network with its loss and optimiser: what the three methods share. LibTorch stays behind this.
#pragma once

#include "core/parallel.h"
#include "training/labelled_batch.h"

namespace coppice::training {

class Learner {
 public:
  // Fills part of a mini-batch with an instance for each of these generators. Called on many threads at once.
  using Draw = std::function<void(LabelledBatch& part, std::span<Rng> instances)>;

  Learner(const Checkpoint& start, const HeuristicSettings& settings, const Hardware& hardware);
  ~Learner();
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  // An epoch's updates. Every `check_every` of them, check() is given their mean loss. Returns that of all.
  double train(int epoch, const Schedule& schedule, const Draw& draw, int check_every = 0,
               const std::function<void(double)>& check = {});
  double train(int epoch, const Schedule& schedule, std::span<const Example> examples);

  // The mean loss, always on the same draw of states.
  double loss_on(std::span<const Example> examples);

  // DAVI's target network: a copy of the weights as they are now, and its corrections.
  void set_target();
  std::vector<float> target_corrections(const nn::BoardBatch& batch) const;

  // For search with the weights as they are now.
  GuideMaker guides() const;
  void save(Checkpoint& checkpoint) const;

  HeuristicSettings settings;
  const nn::BoardInput input;
  const uint64_t seed;
  Threads threads;

 private:
  struct Torch;
  std::unique_ptr<Torch> torch_;
};

// A validation score from first plans at weight 1. A plan 1% longer counts as much as 10% more expansions,
// and no plan as far worse than any. Nothing without instances.
std::optional<double> search_score(Learner& learner, const Workload& work, search::Limits limits);

}  // namespace coppice::training
