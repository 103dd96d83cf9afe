// A heuristic network with its loss and optimiser: what the methods share. LibTorch stays behind this.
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

  // Makes the rest of an epoch's updates, and returns the mean loss of all. Every `check_every` of them,
  // check() is given their mean loss.
  double train(int epoch, const Schedule& schedule, const Draw& draw, int check_every = 0,
               const std::function<void(double)>& check = {});
  double train(int epoch, const Schedule& schedule, const Examples& examples);

  // The mean loss, always on the same draw of states.
  double loss_on(const Examples& examples);
  // The same for so many instances, each put in a batch of its own.
  double mean_loss(size_t count, const std::function<void(LabelledBatch&, size_t index, Rng&)>& add);

  // The target network becomes a copy of the weights as they are now.
  void set_target();
  // For search with the weights as they are now.
  GuideMaker guides() const;
  GuideMaker target_guides() const;
  void save(Checkpoint& checkpoint) const;
  Interim interim() const;
  void close_epoch();
  size_t updates_made() const;  // in this epoch

  HeuristicSettings settings;
  const nn::BoardInput input;
  const uint64_t seed;
  Threads threads;
  Metrics tallies;  // of this epoch. It counts the "successors" of DAVI, and a method may add its own.

 private:
  struct Torch;
  struct Epoch;

  void train_in_parts(const Epoch& epoch);
  void train_ahead(const Epoch& epoch);

  std::unique_ptr<Torch> torch_;
};

// A method whose state is its learner's.
class LearnerTrainer : public Trainer {
 public:
  LearnerTrainer(const Checkpoint& start, const HeuristicSettings& settings, const Hardware& hardware)
      : learner(start, settings, hardware) {}

  void save(Checkpoint& checkpoint) const final { learner.save(checkpoint); }
  Interim interim() const override { return learner.interim(); }
  void close_epoch() override { learner.close_epoch(); }

 protected:
  Learner learner;
};

// A validation score from first plans at weight 1. A plan 1% longer counts as much as 10% more expansions,
// and no plan as far worse than any. Nothing without instances.
std::optional<double> search_score(Learner& learner, const Workload& work, search::Limits limits);

}  // namespace coppice::training
