// The contract between best-first search and a domain.
//
// A space owns its states and detects duplicates, since only it knows the cheapest way to do so: an
// array, a hash table, or a dominance rule. The engine sees a state as a small opaque value.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/features.h"

namespace coppice::search {

using Cost = int32_t;
// A space whose costs are large, or are real numbers in fixed point, uses int64_t in place of Cost.
template <class C>
inline constexpr C kInfiniteAs = C{1} << (8 * sizeof(C) - 2);
inline constexpr Cost kInfinite = kInfiniteAs<Cost>;

template <class State, class C = Cost>
struct Child {
  State state;
  C g;
  C bound;  // admissible; kInfinite where there is provably no plan
  bool is_goal;
};

// Field by field. A whole struct would be built on the stack and read back, which stalls the processor.
template <class State, class C>
[[gnu::always_inline]] inline void add_child(std::vector<Child<State, C>>& children, State state, C g,
                                             C bound, bool is_goal) {
  Child<State, C>& child = children.emplace_back();
  child.state = state;
  child.g = g;
  child.bound = bound;
  child.is_goal = is_goal;
}

template <class S>
using CostOf = decltype(std::declval<S&>().root().g);

template <class C>
struct Plan {
  C cost;
  std::string moves;
};

template <class C>
struct Scouting {
  uint64_t expansions = 0;
  uint64_t generated = 0;
  std::optional<Plan<C>> plan{};
};

template <class S>
double costs_per_unit(const S& space) {
  if constexpr (requires { space.costs_per_unit(); }) return space.costs_per_unit();
  return 1;
}

// A space may also supply:
//   describe(children, batch)  to show the current state's successors to a guide, in the user's units;
//   known_plan()               a Plan found some other way, as the first incumbent;
//   scout(most expansions)     a little work on finding one, before each expansion while there is none;
//   prefetch(state)            to start loading what entering it will need;
//   identity(state)            a hash of it, where one state can have several values;
//   costs_per_unit()           where its costs are fractions of the user's unit.
template <class S, class State = S::State, class C = CostOf<S>>
concept Space = requires(S space, State state, C cost, std::vector<Child<State, C>> children,
                         std::span<const State> path) {
  { space.root() } -> std::same_as<Child<State, C>>;
  // Makes the state, reached at the given g, the current one. False if an earlier expansion already
  // gave all of its successors at no greater g.
  { space.enter(state, cost) } -> std::same_as<bool>;
  // Appends the current state's successors. It may leave out those whose g + bound reaches the given
  // limit, which never rises between calls, and those that it has given before at no greater g.
  space.expand(cost, children);
  // The plan along the path of states from the root.
  { space.plan(path) } -> std::same_as<std::string>;
  // The memory held, counting what the next expansions may have to reserve.
  { space.bytes() } -> std::convertible_to<size_t>;
};

}  // namespace coppice::search
