// Training by the area under the curve. Each instance of a mini-batch is searched afresh with the weights
// that the epoch began with. Those are the target network, so an interim checkpoint holds them.
#include <numeric>

#include "training/learner.h"

namespace coppice::training {
namespace {

class AnytimeTrainer : public LearnerTrainer {
 public:
  AnytimeTrainer(const Checkpoint& start, const HeuristicSettings& settings, Examples examples, Workload work,
                 const Hardware& hardware)
      : LearnerTrainer(start, settings, hardware), examples_(std::move(examples)), work_(std::move(work)) {
    if (!start.interim || start.interim->target.empty()) learner.set_target();
  }

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    const GuideMaker guides = learner.target_guides();
    const auto draw = [&](LabelledBatch& part, std::span<Rng> instances) {
      for (Rng& rng : instances) {
        const size_t index = rng.below(examples_.size);
        const search::LabelledTree tree =
            work_.training.label(index, {.limits = work_.limits, .whole_search = true}, guides, rng);
        part.add_curve(*examples_.at(index), tree, learner.settings, rng);
      }
    };
    return {{"loss", learner.train(epoch, schedule, draw)}};
  }

  // Minus the logarithm of the real area, in expansions.
  std::optional<double> validate() override {
    if (work_.validation.size() == 0) return std::nullopt;
    const GuideMaker guides = learner.guides();
    std::vector<double> scores(work_.validation.size());
    learner.threads.for_each(scores.size(), [&](size_t i) {
      const search::Result result =
          work_.validation.solve(i, {.bound_share = 0, .limits = work_.limits}, guides);
      double area = 0;
      double gap = learner.settings.loss.gap_before_a_plan;
      uint64_t since = 0;
      for (const search::TracePoint& point : result.trace) {
        if (!point.cost) continue;
        area += gap * static_cast<double>(point.expansions - std::exchange(since, point.expansions));
        gap = *point.cost > 0 ? 1 - *result.cost / *point.cost : 0;
      }
      scores[i] = -std::log1p(area + gap * static_cast<double>(result.expansions - since));
    });
    return std::ranges::fold_left(scores, 0.0, std::plus()) / static_cast<double>(scores.size());
  }

  void close_epoch() override {
    learner.set_target();
    learner.close_epoch();
  }

 private:
  Examples examples_;
  Workload work_;
};

}  // namespace

std::unique_ptr<Trainer> make_anytime_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                              const Examples& examples, const Workload& work,
                                              const Hardware& hardware) {
  return std::make_unique<AnytimeTrainer>(start, settings, examples, work, hardware);
}

}  // namespace coppice::training
