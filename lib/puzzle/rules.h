// A puzzle as a decision process, with Sokoban's rewards for a step and for solving.
#pragma once

#include <algorithm>

#include "planning/mdp.h"
#include "puzzle/puzzle.h"

namespace coppice::puzzle {

template <Rulebook P>
class Rules {
  static constexpr int own_observation_size() {
    if constexpr (requires { P::kObservation; }) return P::kObservation;
    return 0;
  }

 public:
  struct State {
    P::State now;
    P::State before;
  };
  static constexpr planning::Shape kShape{2 * P::kActions + 1 + own_observation_size(), P::kActions};

  explicit Rules(std::string_view instance) : puzzle_(instance) {}

  State start() const { return {puzzle_.start(), puzzle_.start()}; }
  int max_steps() const { return 200; }
  bool is_solved(const State& state, int /*steps*/) const { return puzzle_.is_goal(state.now); }
  static void write_step(std::string& plan, int action) { write_move<P>(plan, action); }

  planning::ActionSet legal_actions(const State& state) const {
    planning::ActionSet legal = 0;
    if (puzzle_.is_goal(state.now)) return legal;
    for_each_move(puzzle_, state.now, [&](int action, const auto& /*next*/, int /*cost*/) {
      legal |= planning::ActionSet{1} << action;
    });
    return legal;
  }

  planning::Transition step(State& state, int action) const {
    state.before = state.now;
    const int cost = puzzle_.move(state.now, action).value();
    return {reward(state.now, cost), action};
  }

  // For each move, what it takes off the bound and whether it undoes the last; the bound; and the puzzle's
  // own.
  void observe(const State& state, Rng& /*rng*/, std::span<float> observation) const {
    std::ranges::fill(observation, 0.0F);
    const int bound = puzzle_.bound(state.now);
    for_each_move(puzzle_, state.now, [&](int action, const P::State& next, int cost) {
      observation[action] =
          std::max(static_cast<float>(bound - puzzle_.bound(next)) / static_cast<float>(cost), -2.0F);
      observation[P::kActions + action] = next == state.before ? 1 : 0;
    });
    observation[2 * P::kActions] = static_cast<float>(bound) / static_cast<float>(bound + 8);
    if constexpr (own_observation_size() > 0)
      puzzle_.observe(state.now, observation.last(own_observation_size()));
  }

  planning::Replay replay(std::string_view plan) const {
    planning::Replay result{.max_steps = max_steps()};
    State state = start();
    follow(puzzle_, plan, [&](const P::State& reached, int cost) {
      if (puzzle_.is_goal(state.now))
        throw DataError("step {} of the plan comes after the goal", result.steps + 1);
      state.now = reached;
      ++result.steps;
      result.cost += cost;
      result.total_reward += reward(reached, cost);
    });
    result.solved = puzzle_.is_goal(state.now);
    result.terminal = legal_actions(state) == 0;
    return result;
  }

 private:
  double reward(const P::State& reached, int cost) const {
    return -0.1 * cost + (puzzle_.is_goal(reached) ? 10 : 0);
  }

  P puzzle_;
};

}  // namespace coppice::puzzle
