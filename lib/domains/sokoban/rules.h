// Sokoban as a decision process, with gym-sokoban's rewards. A blocked move is illegal.
#pragma once

#include <algorithm>
#include <memory>

#include "domains/sokoban/observer.h"
#include "planning/mdp.h"

namespace coppice::sokoban {

class Rules {
 public:
  struct State {
    Level level;
    int boxes_off_goals = 0;
    History history{};
  };

  static constexpr planning::Shape kShape{Observer::kSize, kDirections};

  explicit Rules(std::string_view instance) : level_(Level::parse(instance)) {}

  State start() const { return {level_, level_.boxes_off_goals()}; }
  static int max_steps() { return 200; }
  static bool is_solved(const State& state, int /*steps*/) { return state.boxes_off_goals == 0; }

  static int action_of(char letter) {
    return static_cast<int>(std::min(kStepLetters.find(letter), kPushLetters.find(letter)));
  }

  static planning::ActionSet legal_actions(const State& state) {
    planning::ActionSet legal = 0;
    for (int direction = 0; direction < kDirections && state.boxes_off_goals > 0; ++direction) {
      legal |= static_cast<planning::ActionSet>(state.level.try_move(direction) != Level::Move::kBlocked)
               << direction;
    }
    return legal;
  }

  static planning::Transition step(State& state, int direction) {
    constexpr double kStepReward = -0.1;
    constexpr double kSolvedReward = 10;
    Level& level = state.level;
    state.history.positions.push_back(state.history.position(level.player));
    if (level.move(direction) != Level::Move::kPush) return {kStepReward, kStepLetters[direction]};
    state.history.layouts.push_back(
        state.history.after_push(level.player, level.player + level.offset(direction)));
    const int placed = (level.has(level.player + level.offset(direction), Level::kGoal) ? 1 : 0) -
                       (level.has(level.player, Level::kGoal) ? 1 : 0);
    state.boxes_off_goals -= placed;
    return {kStepReward + placed + (state.boxes_off_goals == 0 ? kSolvedReward : 0), kPushLetters[direction]};
  }

  void observe(const State& state, Rng& /*rng*/, std::span<float> observation) {
    if (!observer_) observer_ = std::make_unique<Observer>(level_);
    observer_->observe(state.level, state.history, observation);
  }

 private:
  Level level_;
  std::unique_ptr<Observer> observer_;  // its tables are of no use without a network
};

}  // namespace coppice::sokoban
