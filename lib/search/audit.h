// Counts where an estimate is not admissible or not consistent, by listing a state space.
//
// Where the space is too large to list, the costs within the listed part are still upper bounds. So what is
// counted there is a real violation, and only the absence of any proves less.
#pragma once

#include <unordered_map>

#include "core/text.h"
#include "search/costs_to_go.h"
#include "search/labelling.h"

namespace coppice::search {

using Pieces = std::vector<Piece>;

// expand(state, visit) calls visit(successor, cost) for each move, and gives false at a goal, which has none.
// Differences within the tolerance are taken for rounding.
template <class Expand, class Estimate>
Audit audit_graph(const Pieces& start, const Expand& expand, const Estimate& estimate, double tolerance,
                  size_t most_states) {
  const auto hash = [](const Pieces& state) {
    return hash_bytes({reinterpret_cast<const char*>(state.data()), std::span(state).size_bytes()});
  };
  std::unordered_map<Pieces, uint32_t, decltype(hash)> ids{{start, 0}};
  std::vector<const Pieces*> states{&ids.begin()->first};
  std::vector<std::vector<Arrival>> arrivals(1);
  std::vector<double> estimates{estimate(start)};
  std::vector<uint32_t> goals;

  Audit audit{.is_whole = true};
  for (uint32_t id = 0; id < states.size(); ++id) {
    throw_if_stopped();
    const bool has_moves = expand(*states[id], [&](Pieces next, double cost) {
      if (states.size() == most_states && !ids.contains(next)) {
        audit.is_whole = false;
        return;
      }
      const auto [entry, is_new] = ids.emplace(std::move(next), states.size());
      if (is_new) {
        states.push_back(&entry->first);
        arrivals.emplace_back();
        estimates.push_back(estimate(entry->first));
      }
      arrivals[entry->second].push_back({id, cost});
      ++audit.edges;
      audit.inconsistent_edges += estimates[id] > cost + estimates[entry->second] + tolerance ? 1 : 0;
    });
    if (!has_moves) goals.push_back(id);
  }
  audit.states = states.size();

  for_each_cost_to_go(arrivals, goals, [&](uint32_t id, double cost_to_go) {
    ++audit.solvable_states;
    audit.overestimates += estimates[id] > cost_to_go + tolerance ? 1 : 0;
  });
  return audit;
}

// `plain` gives the moves, and prunes by no bound. The estimate is the guide's if there is one, and otherwise
// the bound of `bounded`.
template <LabellingSpace S>
Audit audit_space(S& plain, const S& bounded, const GuideMaker& make_guide, size_t most_states) {
  constexpr auto kNoPlan = kInfiniteAs<CostOf<S>>;
  constexpr double kRoundingOfAGuide = 1e-3;
  const auto start = plain.root();
  if (start.bound >= kNoPlan) return {.is_whole = true, .states = 1};
  std::vector<Child<typename S::State, CostOf<S>>> children;
  const auto expand = [&](const Pieces& state, const auto& visit) {
    S space = plain.from(state);
    const auto root = space.root();
    children.clear();
    if (!root.is_goal && root.bound < kNoPlan && space.enter(root.state, 0)) space.expand(kNoPlan, children);
    for (const auto& child : children) visit(space.pieces(child.state), static_cast<double>(child.g));
    return !root.is_goal;
  };

  const std::unique_ptr<Guide> guide = guide_for(plain, make_guide);
  const auto estimate = [&](const Pieces& state) -> double {
    S space = bounded.from(state);
    const auto root = space.root();
    if (root.bound >= kNoPlan) return kForever;
    if (!guide || root.is_goal) return static_cast<double>(root.bound);
    float cost_to_go = 0;
    guide->add(PieceBatch::of(state, in_units(space, space.base(root.state))));
    guide->estimate({&cost_to_go, 1});
    return std::isnan(cost_to_go) ? kForever : cost_to_go * costs_per_unit(space);
  };
  return audit_graph(plain.pieces(start.state), expand, estimate,
                     guide ? kRoundingOfAGuide * costs_per_unit(plain) : 0, most_states);
}

}  // namespace coppice::search
