// The short way to add a domain. A puzzle gives its rules once, as a class like those below, and
// PuzzleDomain makes of them a search space, a decision process, a text format, a picture and a check.
// docs/own-domain.md is the guide, and examples/pancake a whole one.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "domains/domain.h"

namespace coppice::puzzle {

// An object is one instance. It may also supply:
//   kObservation, observe(state, span<float>)  more inputs for a tree policy;
//   kTuning                                    the defaults of training it (planning::Tuning);
//   kSeparator                                 what comes between the moves of a plan, if not a space.
template <class P, class State = P::State>
concept Rulebook =
    std::regular<State> && (P::kActions <= 64) &&
    requires(const P puzzle, State state, int action, std::map<std::string, std::string> options) {
      { P::kName } -> std::convertible_to<std::string_view>;
      { P::kSummary } -> std::convertible_to<std::string_view>;
      { P::generator_options() } -> std::same_as<std::vector<GeneratorOption>>;
      { P::generator(options) } -> std::same_as<Generator>;

      P(std::string_view{});  // from any spelling of an instance; throws DataError if it is malformed
      { puzzle.text() } -> std::same_as<std::string>;  // its one spelling
      { puzzle.start() } -> std::convertible_to<State>;
      { puzzle.is_goal(state) } -> std::same_as<bool>;
      // Changes the state and gives the cost, which is at least 1, or gives nothing if the move is illegal.
      // A plan's costs add up to under search::kInfinite, which is about a billion.
      { puzzle.move(state, action) } -> std::same_as<std::optional<int>>;
      { P::action_name(action) } -> std::same_as<std::string>;
      // Never above the cost to go. Exactly search::kInfinite claims that there is no plan.
      { puzzle.bound(state) } -> std::same_as<int>;
    };

// Search stores states packed. `kUnitCosts = true` promises that every move costs 1, for a quicker queue.
template <class P, class State = P::State, class Packed = P::Packed>
concept Puzzle = Rulebook<P> && std::is_trivially_copyable_v<Packed> &&
                 requires(const P puzzle, State state, Packed packed) {
                   { puzzle.pack(state) } -> std::same_as<Packed>;
                   { puzzle.unpack(packed) } -> std::same_as<State>;
                 };

// One that can learn a guide. A state is a fixed number of pieces on a board.
template <class P, class State = P::State>
concept Learnable = Puzzle<P> && requires(const P puzzle, State state, std::span<const Piece> pieces) {
  { puzzle.features() } -> std::same_as<BoardFeatures>;
  { puzzle.pieces(state) } -> std::same_as<std::vector<Piece>>;
  { puzzle.state_of(pieces) } -> std::same_as<State>;
  // DAVI walks away from this at random, so it needs moves that can be undone. kScramble says how far.
  { puzzle.goal() } -> std::convertible_to<State>;
};

// Calls visit(action, state reached, cost) for each legal move.
template <Rulebook P, class Visit>
void for_each_move(const P& puzzle, const typename P::State& state, const Visit& visit) {
  for (int action = 0; action < P::kActions; ++action) {
    typename P::State next = state;
    if (const std::optional<int> cost = puzzle.move(next, action)) visit(action, next, *cost);
  }
}

template <Rulebook P>
constexpr std::string_view separator() {
  if constexpr (requires { P::kSeparator; }) return P::kSeparator;
  return " ";
}

template <Rulebook P>
void write_move(std::string& plan, int action) {
  if (!plan.empty()) plan += separator<P>();
  plan += P::action_name(action);
}

// Calls visit(state reached, cost) for each move of a plan. Throws DataError at one that breaks the rules.
template <Rulebook P, class Visit>
void follow(const P& puzzle, std::string_view plan, const Visit& visit) {
  static const std::map<std::string, int, std::less<>> actions = [] {
    std::map<std::string, int, std::less<>> named;
    for (int action = 0; action < P::kActions; ++action) named.emplace(P::action_name(action), action);
    return named;
  }();
  typename P::State state = puzzle.start();
  for (int step = 1; !plan.empty(); ++step) {
    const std::string_view name = plan.substr(0, separator<P>().empty() ? 1 : plan.find(separator<P>()));
    plan.remove_prefix(std::min(plan.size(), name.size() + separator<P>().size()));
    const auto action = actions.find(name);
    const std::optional<int> cost =
        action == actions.end() ? std::nullopt : puzzle.move(state, action->second);
    if (!cost) throw DataError("step {} of the plan is not a legal move", step);
    visit(state, *cost);
  }
}

}  // namespace coppice::puzzle
