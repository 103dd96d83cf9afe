// AlphaZero's training: the network imitates the search's policy, and learns the lambda-return bootstrapped
// from the search's values.
#include "nn/state_net.h"
#include "training/episode_trainer.h"

namespace coppice::training {
namespace {

class AlphaZeroTrainer : public EpisodeTrainer {
 public:
  AlphaZeroTrainer(const EpisodeTask& task, double value_weight)
      : EpisodeTrainer(task), value_weight_(value_weight) {
    start_optimisers(task.start.optimiser);
  }

 private:
  void estimate_values(std::span<Sample> samples) override {
    for (Sample& sample : samples) sample.value = sample.tree->search_value;
  }

  Metrics update(const std::vector<Sample>& samples, const Epoch& epoch) override {
    return {{"loss", optimise(part_, samples, epoch, learning_rate, [&](Batch batch) {
               std::vector<float> targets;
               for (const Sample& sample : batch) targets.append_range(sample.tree->search_policy);
               const auto outputs = read_roots(net_, batch).split_with_sizes({shape.actions, 1}, 1);
               const at::Tensor log_policy = at::log_softmax(outputs[0] + root_penalties(batch), 1);
               const at::Tensor loss =
                   -(ops.copy(targets, shape.actions) * log_policy).sum(1).mean() +
                   value_weight_ * at::mse_loss(outputs[1], column(batch, &Sample::value_target));
               return std::pair(loss, loss);
             })}};
  }

  double value_weight_;
  Part& part_ = add_part();
  nn::StateNet<nn::TorchOps> net_{model, part_.parameters, "state", shape.actions, 1};
};

}  // namespace

std::unique_ptr<Trainer> make_alphazero_trainer(const EpisodeTask& task, double value_weight) {
  return std::make_unique<AlphaZeroTrainer>(task, value_weight);
}

}  // namespace coppice::training
