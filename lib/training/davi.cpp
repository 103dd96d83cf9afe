// Deep approximate value iteration (Agostinelli et al., 2019, Algorithm 1), and its cheaper cousin, which
// takes the length of a state's scramble for its cost to go.
//
// The target network is also renewed at the end of each epoch. So a threshold that is never reached slows
// training without stopping it, and only an interim checkpoint needs a second set of weights.
#include <fmt/format.h>

#include "training/learner.h"

namespace coppice::training {
namespace {

class DaviTrainer : public LearnerTrainer {
 public:
  DaviTrainer(const Checkpoint& start, const HeuristicSettings& settings, const DaviSettings& davi,
              Workload work, const Hardware& hardware)
      : LearnerTrainer(start, settings, hardware), davi_(davi), work_(std::move(work)) {
    if (!start.interim || start.interim->target.empty()) learner.set_target();
  }

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    double& renewals = learner.tallies["renewals"];
    const auto draw = [&](LabelledBatch& part, std::span<Rng> instances) {
      for (Rng& rng : instances) add_instance(part, rng);
    };
    if (davi_.by_walk) return {{"loss", learner.train(epoch, schedule, draw)}};
    const double loss = learner.train(epoch, schedule, draw, davi_.check_every, [&](double recent_loss) {
      if (recent_loss >= davi_.threshold) return;
      learner.set_target();
      ++renewals;
    });
    if (renewals == 0 && !schedule.out_of_time() && !std::exchange(told_, true)) {
      work_.tell(
          fmt::format("epoch {}: no check found the loss under --threshold {}; while that lasts, the target "
                      "network is renewed once an epoch",
                      epoch, davi_.threshold));
    }
    const size_t states = learner.updates_made() * learner.settings.batch * learner.settings.states;
    return {{"loss", loss},
            {"successors", learner.tallies["successors"] / static_cast<double>(states)},
            {"thresholds_reached", renewals}};
  }

  std::optional<double> validate() override { return search_score(learner, work_, work_.limits); }

  void close_epoch() override {
    learner.set_target();
    learner.close_epoch();
  }

 private:
  void add_instance(LabelledBatch& part, Rng& rng) const {
    const auto symmetry = [&] { return static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)); };
    const size_t index = rng.below(work_.training.size());
    const BoardFeatures board = work_.training.features(index);
    Lookahead& ahead = part.lookahead;
    part.inputs.set_board(board, symmetry());
    const search::Scrambles scrambles =
        work_.training.scramble(index, {learner.settings.states, davi_.most_moves, !davi_.by_walk}, rng);
    ahead.successors.set_board(board, symmetry());

    const auto& states = scrambles.states;
    const size_t count = scrambles.pieces.size() / states.size();
    const auto pieces = [&](size_t state) {
      return std::span(scrambles.pieces).subspan(state * count, count);
    };
    for (size_t i = 0; i < states.size(); i += 1 + states[i].successors) {
      const auto& state = states[i];
      if (davi_.by_walk) {
        part.add_target(pieces(i), state.base, static_cast<float>(state.walked), true,
                        1 / static_cast<float>(learner.settings.states));
        continue;
      }
      const bool has_target = state.is_goal || state.strayed || state.successors > 0;
      part.inputs.add_state(pieces(i), state.base);
      ahead.states.insert(ahead.states.end(),
                          {state.base, has_target ? 1 / static_cast<float>(learner.settings.states) : 0,
                           state.is_goal ? 0 : Lookahead::kNoPlan, state.strayed ? 1.0F : 0.0F});
      for (size_t next = i + 1; next <= i + state.successors; ++next) {
        ahead.successors.add_state(pieces(next), states[next].base);
        ahead.moves.insert(ahead.moves.end(),
                           {states[next].step + states[next].base, states[next].is_goal ? 0.0F : 1.0F});
      }
      ahead.starts.push_back(static_cast<int32_t>(ahead.successors.states()));
    }
  }

  DaviSettings davi_;
  Workload work_;
  bool told_ = false;
};

}  // namespace

std::unique_ptr<Trainer> make_davi_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                           const DaviSettings& davi, const Workload& work,
                                           const Hardware& hardware) {
  return std::make_unique<DaviTrainer>(start, settings, davi, work, hardware);
}

}  // namespace coppice::training
