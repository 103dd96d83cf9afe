// What PPO and AlphaZero share: an epoch's episodes as samples, mini-batches, and networks with an optimiser
// each.
#pragma once

#include <deque>

#include "core/parallel.h"
#include "nn/state_net.h"
#include "nn/torch_ops.h"
#include "training/adam.h"
#include "training/episodes.h"
#include "training/flat_forest.h"

namespace coppice::training {

// One decision. A tree kept only to bootstrap from has no step.
struct Sample {
  const planning::Episode* episode;
  const planning::Tree* tree;
  const planning::Episode::Step* step;
  float value = 0;
  float advantage = 0;
  float value_target = 0;
};
using Batch = std::span<const Sample>;

class EpisodeTrainer : public Trainer {
 public:
  Metrics run_epoch(int epoch, const Schedule& schedule) final;
  std::optional<double> validate() final { return experience_.validate(current_model()); }
  void save(Checkpoint& checkpoint) const final;

 protected:
  struct Epoch {
    int number;
    const Schedule& schedule;
  };
  struct Part {
    nn::TorchOps::Parameters parameters;
    std::optional<Adam> adam;
  };

  explicit EpisodeTrainer(const EpisodeTask& task);

  // A constructor builds each network on the parameters of a new part, and then starts the optimisers.
  Part& add_part();
  void start_optimisers(const AdamState& saved);

  // Makes a step on loss(batch) for each mini-batch of each pass. It gives the loss and a figure, whose mean
  // is returned.
  double optimise(Part& part, std::vector<Sample> samples, const Epoch& epoch, double rate,
                  const std::function<std::pair<at::Tensor, at::Tensor>(Batch)>& loss) const;

  template <class Field>
  at::Tensor column(Batch batch, Field field) const {
    std::vector<float> values;
    for (const Sample& sample : batch) values.push_back(static_cast<float>(std::invoke(field, sample)));
    return ops.copy(values, 1);
  }
  // `drops` is as for a FlatForest.
  FlatForest forest_of(Batch batch, const std::function<bool()>& drops) const;
  at::Tensor read_roots(const nn::StateNet<nn::TorchOps>& net, Batch batch);
  // To add to logits: 0 for each action in a set, and a large negative number for the rest.
  at::Tensor penalties(std::span<const planning::ActionSet> sets) const;
  at::Tensor root_penalties(Batch batch) const;

  const nn::Model model;  // its weights are those at the start
  const planning::Shape shape;
  const EpisodeSettings settings;
  const planning::Tuning usual;
  const double learning_rate;
  const uint64_t seed;
  Threads threads;
  const at::Device device;
  nn::TorchOps ops;

 private:
  // Sets each sample's value, from which its advantage and its value target follow.
  virtual void estimate_values(std::span<Sample> samples) = 0;
  // The samples are in the order played, with those that have no step.
  virtual Metrics update(const std::vector<Sample>& samples, const Epoch& epoch) = 0;

  nn::Model current_model() const;
  std::vector<Sample> make_samples(const std::vector<planning::Episode>& episodes);

  int passes_;
  Experience experience_;
  std::deque<Part> parts_;
};

}  // namespace coppice::training
