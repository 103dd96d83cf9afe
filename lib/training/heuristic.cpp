#include "training/heuristic.h"

#include <numeric>

#include "core/parallel.h"
#include "training/adam.h"
#include "training/heuristic_losses.h"

namespace coppice::training {
namespace {

constexpr double kWarmUpUpdates = 100;

class HeuristicTrainer : public Trainer {
 public:
  HeuristicTrainer(const Checkpoint& start, const HeuristicSettings& settings,
                   std::span<const Example> training, std::span<const Example> validation,
                   const Hardware& hardware)
      : model_(start.model),
        settings_(settings),
        training_(training),
        validation_(validation),
        seed_(start.seed),
        threads_(hardware.threads),
        device_(nn::choose_device(hardware.device)),
        ops_(device_),
        parameters_(model_, device_, Rng(seed_)),
        net_(model_, parameters_),
        adam_(parameters_.tensors(), start.optimiser, 0) {
    net_.check_fits(training.front().board);
  }

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    std::vector<at::Tensor> losses;
    for (int update = 0; update < settings_.updates_per_epoch && (update == 0 || !schedule.out_of_time());
         ++update) {
      throw_if_stopped();
      const double fraction = schedule.fraction(static_cast<double>(update) / settings_.updates_per_epoch);
      // Adam's first steps move every weight by the full rate, which can switch units off for good.
      const double warmth = epoch > 1 ? 1 : std::min(1.0, (update + 1) / kWarmUpUpdates);
      losses.push_back(
          run_update(Rng(seed_, epoch, update).next(), settings_.learning_rate * warmth * (1 - fraction)));
    }
    adam_.check_finite();
    return {{"loss", at::stack(losses).mean().item<double>()}};
  }

  // Minus the mean loss.
  std::optional<double> validate() override {
    if (validation_.empty()) return std::nullopt;
    std::vector<double> losses(validation_.size());
    threads_.for_each(validation_.size(), [&](size_t i) {
      use_one_torch_thread();
      throw_if_stopped();
      const at::NoGradGuard no_grad;
      BoardBatch batch;
      batch.add_board(validation_[i].board, 0);
      for (size_t state = 0; state < validation_[i].states.size(); ++state)
        batch.add_state(validation_[i], state);
      losses[i] = loss_of(batch).item<double>() / static_cast<double>(batch.targets.size());
    });
    return -std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(losses.size());
  }

  void save(Checkpoint& checkpoint) const override {
    checkpoint.model = {model_.domain, model_.network, model_.shape, parameters_.weights()};
    checkpoint.optimiser = {};
    adam_.append_to(checkpoint.optimiser);
  }

 private:
  at::Tensor loss_of(const BoardBatch& batch) {
    return l2_loss(corrections(ops_, net_, batch), ops_.copy(batch.targets, 1), ops_.copy(batch.exact, 1),
                   settings_.overestimate_weight);
  }

  // On the CPU a batch is cut into parts of a fixed size, so the result is the same on any number of threads.
  at::Tensor run_update(uint64_t key, double learning_rate) {
    constexpr int kTreesPerPart = 16;
    const int part_size = device_.is_cpu() ? kTreesPerPart : settings_.batch;
    const size_t parts = (settings_.batch + part_size - 1) / part_size;
    std::vector<at::Tensor> losses(parts);
    std::vector<at::Tensor> gradients(parts);
    threads_.for_each(parts, [&](size_t part) {
      use_one_torch_thread();
      BoardBatch batch;
      const int first = static_cast<int>(part) * part_size;
      for (int tree = first; tree < std::min(first + part_size, settings_.batch); ++tree) {
        Rng rng(key, tree);
        const Example& example = training_[rng.below(training_.size())];
        batch.add_board(example.board, static_cast<int>(rng.below(BoardBatch::kSymmetries)));
        for (int i = 0; i < settings_.states; ++i) batch.add_state(example, rng.below(example.states.size()));
      }
      const at::Tensor loss = loss_of(batch) / (static_cast<double>(settings_.batch) * settings_.states);
      gradients[part] = adam_.gradient(loss);
      losses[part] = loss.detach();
    });
    for (size_t part = 1; part < parts; ++part) gradients[0] += gradients[part];
    adam_.step(gradients[0], {learning_rate, settings_.max_gradient_norm, settings_.weight_decay});
    return at::stack(losses).sum();
  }

  nn::Model model_;  // its weights are those at the start
  HeuristicSettings settings_;
  std::span<const Example> training_;
  std::span<const Example> validation_;
  uint64_t seed_;
  Threads threads_;
  at::Device device_;
  nn::TorchOps ops_;
  nn::TorchOps::Parameters parameters_;
  nn::IncrementalNet<nn::TorchOps> net_;
  Adam adam_;
};

}  // namespace

nn::Model incremental_model(const std::string& domain, const BoardFeatures& board,
                            const HeuristicSettings& settings) {
  return {domain,
          std::string(nn::kIncrementalNetwork),
          {{"planes", board.channels},
           {"piece_kinds", board.piece_kinds},
           {"channels", settings.channels},
           {"blocks", settings.blocks},
           {"embedding", settings.embedding},
           {"tail", settings.tail},
           {"cost_scale", 8}},
          {}};
}

std::unique_ptr<Trainer> make_heuristic_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                std::span<const Example> training,
                                                std::span<const Example> validation,
                                                const Hardware& hardware) {
  use_one_torch_thread();
  return std::make_unique<HeuristicTrainer>(start, settings, training, validation, hardware);
}

}  // namespace coppice::training
