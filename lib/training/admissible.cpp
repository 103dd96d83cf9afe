// Learning a bound. There are no labels: every bound that the network can choose is sound, so the higher the
// better.
#include "training/learner.h"

namespace coppice::training {
namespace {

class BoundTrainer : public LearnerTrainer {
 public:
  BoundTrainer(const Checkpoint& start, const HeuristicSettings& settings, Workload work,
               const Hardware& hardware)
      : LearnerTrainer(start, settings, hardware), work_(std::move(work)) {}

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    const auto draw = [&](LabelledBatch& part, std::span<Rng> instances) {
      for (Rng& rng : instances)
        part.add_lesson(work_.training.lesson(rng.below(work_.training.size()), work_.limits, rng), rng);
    };
    return {{"loss", learner.train(epoch, schedule, draw)}};
  }

  std::optional<double> validate() override {
    if (work_.validation.size() == 0) return std::nullopt;
    return -learner.mean_loss(work_.validation.size(), [&](LabelledBatch& batch, size_t index, Rng& rng) {
      batch.add_lesson(work_.validation.lesson(index, work_.limits, rng), rng);
    });
  }

 private:
  Workload work_;
};

}  // namespace

std::unique_ptr<Trainer> make_bound_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                            const Workload& work, const Hardware& hardware) {
  return std::make_unique<BoundTrainer>(start, settings, work, hardware);
}

}  // namespace coppice::training
