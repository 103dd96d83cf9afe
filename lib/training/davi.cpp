// Deep approximate value iteration (Agostinelli et al., 2019, Algorithm 1).
//
// The target network is also renewed at the end of each epoch. So a threshold that is never reached slows
// training without stopping it, and a checkpoint needs no second set of weights.
#include <fmt/format.h>

#include "training/learner.h"

namespace coppice::training {
namespace {

constexpr float kDeadEndMargin = 10;

class DaviTrainer : public Trainer {
 public:
  DaviTrainer(const Checkpoint& start, const HeuristicSettings& settings, const DaviSettings& davi,
              Workload work, const Hardware& hardware)
      : learner_(start, settings, hardware), davi_(davi), work_(std::move(work)) {
    learner_.set_target();
  }

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    int renewals = 0;
    drawn_ = successors_ = 0;
    const double loss = learner_.train(
        epoch, schedule, [&](LabelledBatch& part, std::span<Rng> instances) { draw(part, instances); },
        davi_.check_every,
        [&](double recent_loss) {
          if (recent_loss >= davi_.threshold) return;
          learner_.set_target();
          ++renewals;
        });
    learner_.set_target();
    if (renewals == 0 && !schedule.out_of_time() && !std::exchange(told_, true)) {
      work_.tell(
          fmt::format("epoch {}: no check found the loss under --threshold {}; while that lasts, the target "
                      "network is renewed once an epoch",
                      epoch, davi_.threshold));
    }
    return {{"loss", loss},
            {"successors", static_cast<double>(successors_) / static_cast<double>(drawn_)},
            {"thresholds_reached", renewals}};
  }

  std::optional<double> validate() override { return search_score(learner_, work_, work_.limits); }
  void save(Checkpoint& checkpoint) const override { learner_.save(checkpoint); }

 private:
  struct Board {
    BoardFeatures features;
    int symmetry;
    search::Scrambles scrambles;

    std::span<const Piece> pieces(size_t state) const {
      const size_t count = scrambles.pieces.size() / scrambles.states.size();
      return std::span(scrambles.pieces).subspan(state * count, count);
    }
  };

  void draw(LabelledBatch& part, std::span<Rng> instances) {
    std::vector<Board> boards;
    nn::BoardBatch successors(learner_.input);
    for (Rng& rng : instances) {
      const size_t index = rng.below(work_.training.size());
      const Board& board = boards.emplace_back(
          Board{work_.training.features(index), static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)),
                work_.training.scramble(index, {learner_.settings.states, davi_.most_moves}, rng)});
      successors.set_board(board.features, static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)));
      const auto& states = board.scrambles.states;
      for (size_t i = 0; i < states.size(); i += 1 + states[i].successors) {
        for (size_t next = i + 1; next <= i + states[i].successors; ++next)
          successors.add_state(board.pieces(next), static_cast<float>(states[next].base));
      }
    }
    const std::vector<float> corrections =
        successors.states() > 0 ? learner_.target_corrections(successors) : std::vector<float>();
    drawn_ += instances.size() * learner_.settings.states;
    successors_ += successors.states();
    const float* correction = corrections.data();
    for (const Board& board : boards) add_targets(part, board, correction);
  }

  // y = min over moves of (cost + J_target(successor)), and 0 at a goal.
  void add_targets(LabelledBatch& part, const Board& board, const float*& correction) const {
    part.inputs.set_board(board.features, board.symmetry);
    const auto& states = board.scrambles.states;
    float before = 0;
    for (size_t i = 0; i < states.size(); i += 1 + states[i].successors) {
      float y = states[i].is_goal ? 0 : std::numeric_limits<float>::infinity();
      for (size_t next = i + 1; next <= i + states[i].successors; ++next, ++correction) {
        const auto cost = static_cast<float>(states[next].step + states[next].base);
        y = std::min(y, cost + (states[next].is_goal ? 0 : std::max(*correction, 0.0F)));
      }
      // A dead end's value would rise for ever, so it is only taught to be well above the state before it.
      const float ceiling = before + kDeadEndMargin;
      const bool exact = states[i].strayed ? y < ceiling : std::isfinite(y);
      before = exact ? y : ceiling;
      part.add_target(board.pieces(i), static_cast<float>(states[i].base), before, exact,
                      1 / static_cast<float>(learner_.settings.states));
    }
  }

  Learner learner_;
  DaviSettings davi_;
  Workload work_;
  bool told_ = false;
  std::atomic<size_t> drawn_ = 0;  // in this epoch
  std::atomic<size_t> successors_ = 0;
};

}  // namespace

std::unique_ptr<Trainer> make_davi_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                           const DaviSettings& davi, const Workload& work,
                                           const Hardware& hardware) {
  return std::make_unique<DaviTrainer>(start, settings, davi, work, hardware);
}

}  // namespace coppice::training
