// The contract between planners and a domain: one instance as a deterministic decision process.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string_view>

#include "core/errors.h"
#include "core/random.h"
#include "planning/episode.h"

namespace coppice::planning {

struct Transition {
  double reward;
  int symbol;  // how a plan writes it: a letter, unless the process has write_step(plan, symbol)
  // What a network sees, if that is not the reward in reward units.
  std::optional<float> seen_reward;
};

// A process may also supply reward_unit() and items(), the parts of a View.
template <class M, class State = M::State>
concept Mdp =
    requires(const M mdp, M observer, State state, int action, Rng rng, std::span<float> observation) {
      M(std::string_view{});  // from an instance's text
      { M::kShape } -> std::convertible_to<Shape>;
      { mdp.start() } -> std::convertible_to<State>;
      { mdp.max_steps() } -> std::same_as<int>;
      // Empty exactly in terminal states.
      { mdp.legal_actions(state) } -> std::same_as<ActionSet>;
      { mdp.step(state, action) } -> std::same_as<Transition>;
      // Whether an episode that ends in this state after this many steps has succeeded.
      { mdp.is_solved(state, action) } -> std::same_as<bool>;
      // What a network sees, at no more than about unit scale.
      observer.observe(state, rng, observation);
    };

// Only a network needs the items.
template <Mdp M>
View view_of(const M& mdp, bool with_items = true) {
  View view;
  if constexpr (requires { mdp.reward_unit(); }) view.reward_unit = mdp.reward_unit();
  if constexpr (M::kShape.item_features > 0) {
    if (with_items) view.items = mdp.items();
  }
  return view;
}

template <Mdp M>
void write_step(std::string& plan, int symbol) {
  if constexpr (requires { M::write_step(plan, symbol); }) {
    M::write_step(plan, symbol);
  } else {
    plan += static_cast<char>(symbol);
  }
}

// Follows a plan of letters, each of which costs 1, given M::action_of(letter), which is -1 for no action.
// Throws DataError at the first letter that breaks the rules.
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
    if (transition.symbol != letter) {
      throw DataError("step {} of the plan is '{}', and the rules make it '{}'", result.steps, letter,
                      static_cast<char>(transition.symbol));
    }
    result.total_reward += transition.reward;
  }
  result.cost = result.steps;
  result.solved = mdp.is_solved(state, result.steps);
  result.terminal = mdp.legal_actions(state) == 0;
  return result;
}

}  // namespace coppice::planning
