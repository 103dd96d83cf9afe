// The contract between planners and a domain: one instance as a deterministic decision process.
#pragma once

#include <concepts>
#include <span>
#include <string_view>

#include "core/errors.h"
#include "core/random.h"
#include "planning/episode.h"

namespace coppice::planning {

struct Transition {
  double reward;
  char letter;  // how a plan writes it
};

template <class M, class State = typename M::State>
concept Mdp = requires(const M mdp, State state, int action, Rng rng, std::span<float> observation) {
  M(std::string_view{});  // from an instance's text
  { M::kShape } -> std::convertible_to<Shape>;
  { mdp.start() } -> std::convertible_to<State>;
  { mdp.max_steps() } -> std::same_as<int>;
  // Empty exactly in terminal states.
  { mdp.legal_actions(state) } -> std::same_as<ActionSet>;
  { mdp.step(state, action) } -> std::same_as<Transition>;
  // The action that a plan's letter stands for, or -1.
  { M::action_of(char{}) } -> std::same_as<int>;
  // Whether an episode that ends in this state after this many steps has succeeded.
  { mdp.is_solved(state, action) } -> std::same_as<bool>;
  // What a network sees, at no more than about unit scale.
  mdp.observe(state, rng, observation);
};

// Follows a plan by the rules. Throws DataError at the first letter that breaks them.
template <Mdp M>
Replay replay(std::string_view instance, std::string_view plan) {
  const M mdp(instance);
  typename M::State state = mdp.start();
  Replay result{.max_steps = mdp.max_steps()};
  for (const char letter : plan) {
    const int action = M::action_of(letter);
    ++result.steps;
    if (action < 0 || (mdp.legal_actions(state) >> action & 1) == 0) {
      throw DataError("step {} of the plan is not a legal move", result.steps);
    }
    const Transition transition = mdp.step(state, action);
    if (transition.letter != letter) {
      throw DataError("step {} of the plan is '{}', and the rules make it '{}'", result.steps, letter,
                      transition.letter);
    }
    result.total_reward += transition.reward;
  }
  result.solved = mdp.is_solved(state, result.steps);
  result.terminal = mdp.legal_actions(state) == 0;
  return result;
}

}  // namespace coppice::planning
