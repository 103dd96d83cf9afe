// A maze as a decision process, with Sokoban's rewards for a step and for solving.
#pragma once

#include <algorithm>

#include "domains/maze/grid.h"
#include "planning/mdp.h"

namespace coppice::maze {

class Rules {
  static constexpr int kSight = 3;
  static constexpr int kMoves = kMoveLetters.size();
  static constexpr int kMemory = 64;

 public:
  struct State {
    Square at;
    std::array<Square, kMemory> trail;  // the latest first
  };

  static constexpr planning::Shape kShape{(2 * kSight + 1) * (2 * kSight + 1) + 4 * kMoves + 3, kMoves};

  explicit Rules(std::string_view instance)
      : grid_(instance), max_steps_(std::max(200, static_cast<int>(grid_.open_squares().size()))) {}

  const Grid& grid() const { return grid_; }
  State start() const {
    State state{grid_.start, {}};
    state.trail.fill({-1, -1});
    return state;
  }
  int max_steps() const { return max_steps_; }
  bool is_solved(const State& state, int /*steps*/) const { return state.at == grid_.goal; }
  static int action_of(char letter) { return static_cast<int>(kMoveLetters.find(letter)); }

  planning::ActionSet legal_actions(const State& state) const {
    planning::ActionSet legal = 0;
    grid_.for_each_move(state.at, [&](int move, Square /*to*/) { legal |= planning::ActionSet{1} << move; });
    return state.at == grid_.goal ? 0 : legal;
  }

  planning::Transition step(State& state, int move) const {
    constexpr double kStepReward = -0.1;
    constexpr double kSolvedReward = 10;
    std::ranges::shift_right(state.trail, 1);
    state.trail[0] = state.at;
    state.at = state.at.beside(move % kDirections);
    if (move >= kDirections) state.at = grid_.twin(state.at);
    return {kStepReward + (state.at == grid_.goal ? kSolvedReward : 0), kMoveLetters[move]};
  }

  // The open squares in sight; for each move, what it does to the bound and how it retraces the trail; and
  // where the goal is.
  void observe(const State& state, Rng& /*rng*/, std::span<float> observation) const {
    std::ranges::fill(observation, 0.0F);
    float* next = observation.data();
    for (int y = state.at.y - kSight; y <= state.at.y + kSight; ++y) {
      for (int x = state.at.x - kSight; x <= state.at.x + kSight; ++x, ++next) {
        if (x >= 0 && y >= 0 && x < grid_.width && y < grid_.height)
          *next = grid_.is_open({static_cast<int16_t>(x), static_cast<int16_t>(y)}) ? 1 : 0;
      }
    }
    const int bound = grid_.bound(state.at);
    grid_.for_each_move(state.at, [&](int move, Square to) {
      const auto age = static_cast<float>(std::ranges::find(state.trail, to) - state.trail.begin());
      const auto visits = static_cast<float>(std::ranges::count(state.trail, to));
      next[move] = static_cast<float>(std::clamp(bound - grid_.bound(to), -2, 1));
      next[kMoves + move] = visits == 0 ? 1 : 0;
      next[2 * kMoves + move] = std::min(visits / 2, 2.0F);
      next[3 * kMoves + move] = visits == 0 ? 0 : 2 / (2 + age);
    });
    const auto softened = [](int squares) {
      return static_cast<float>(squares) / static_cast<float>(std::abs(squares) + 8);
    };
    std::ranges::copy(
        std::array{softened(grid_.goal.x - state.at.x), softened(grid_.goal.y - state.at.y), softened(bound)},
        observation.end() - 3);
  }

 private:
  Grid grid_;
  int max_steps_;
};

}  // namespace coppice::maze
