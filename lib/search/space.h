// The contract between best-first search and a domain.
//
// A space owns its states and detects duplicates, since only it knows the cheapest way to do so: an
// array, a hash table, or a dominance rule. The engine sees a state as a small opaque value.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/features.h"

namespace coppice::search {

using Cost = int32_t;
inline constexpr Cost kInfinite = 1 << 30;

template <class State>
struct Child {
  State state;
  Cost g;
  Cost bound;  // admissible; kInfinite where there is provably no plan
  bool is_goal;
};

template <class S, class State = typename S::State>
concept Space = requires(S space, State state, Cost cost, std::vector<Child<State>> children,
                         PieceBatch batch, std::span<const State> path) {
  { space.root() } -> std::same_as<Child<State>>;
  // Makes the state, reached at the given g, the current one. False if an earlier expansion already
  // gave all of its successors at no greater g.
  { space.enter(state, cost) } -> std::same_as<bool>;
  // Appends the current state's successors. It may leave out those whose g + bound reaches the given
  // limit, which never rises between calls, and those that it has given before at no greater g.
  space.expand(cost, children);
  // Shows those successors to a guide.
  space.describe(children, batch);
  // The plan along the path of states from the root.
  { space.plan(path) } -> std::same_as<std::string>;
  // The memory held, counting what the next expansions may have to reserve.
  { space.bytes() } -> std::convertible_to<size_t>;
};

}  // namespace coppice::search
