// Sokoban as a decision process, with gym-sokoban's rewards. A blocked move is illegal.
#pragma once

#include <algorithm>

#include "domains/sokoban/level.h"
#include "planning/mdp.h"

namespace coppice::sokoban {

class Rules {
 public:
  struct State {
    Level level;
    int boxes_off_goals = 0;
  };

  // A network sees walls, goals and boxes in a window around the player, so any board size works.
  static constexpr int kSight = 4;
  static constexpr int kWindow = 2 * kSight + 1;
  static constexpr planning::Shape kShape{3 * kWindow * kWindow, kDirections};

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
    if (level.move(direction) != Level::Move::kPush) return {kStepReward, kStepLetters[direction]};
    const int placed = (level.has(level.player + level.offset(direction), Level::kGoal) ? 1 : 0) -
                       (level.has(level.player, Level::kGoal) ? 1 : 0);
    state.boxes_off_goals -= placed;
    return {kStepReward + placed + (state.boxes_off_goals == 0 ? kSolvedReward : 0), kPushLetters[direction]};
  }

  static void observe(const State& state, Rng& /*rng*/, std::span<float> observation) {
    const Level& level = state.level;
    auto value = observation.begin();
    for (int y = level.player / level.width - kSight, row = 0; row < kWindow; ++y, ++row) {
      for (int x = level.player % level.width - kSight, column = 0; column < kWindow; ++x, ++column) {
        const bool inside = x >= 0 && y >= 0 && x < level.width && y < level.height;
        const int flags = inside ? level.squares[y * level.width + x] : uint8_t{Level::kWall};
        *value++ = (flags & Level::kWall) == 0 ? 1 : 0;
        *value++ = (flags & Level::kGoal) != 0 ? 1 : 0;
        *value++ = (flags & Level::kBox) != 0 ? 1 : 0;
      }
    }
  }

 private:
  Level level_;
};

}  // namespace coppice::sokoban
