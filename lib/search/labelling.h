// Search trees labelled with what is known of the cost to go, for supervised learning.
//
// One A* search gives exact costs along its plan, and for every other state only a lower bound:
// optimum - g, or the admissible bound. A guide must also know how much worse the alternatives are, so
// some of them are solved too, and each such detour joins the tree with its own alternatives.
#pragma once

#include <algorithm>
#include <vector>

#include "core/random.h"
#include "search/best_first.h"
#include "search/labelled_tree.h"

namespace coppice::search {

template <class S>
concept LabellingSpace =
    Space<S> && requires(const S space, S::State state, std::vector<Piece> pieces, Rng rng) {
      { space.features() } -> std::same_as<BoardFeatures>;
      { space.pieces(state) } -> std::same_as<std::vector<Piece>>;
      { space.base(state) } -> std::same_as<CostOf<S>>;
      { space.from(pieces) } -> std::same_as<S>;
      // The states along up to so many moves backwards from a goal, the goal first. 0 is the usual number.
      { space.scramble(0, rng) } -> std::same_as<std::vector<std::vector<Piece>>>;
      { S::kHasDeadEnds } -> std::convertible_to<bool>;
    };

// Null without a maker.
template <LabellingSpace S>
std::unique_ptr<Guide> guide_for(const S& space, const GuideMaker& make_guide) {
  return make_guide ? make_guide(space.features()) : nullptr;
}

template <Space S>
float in_units(const S& space, CostOf<S> cost) {
  return static_cast<float>(static_cast<double>(cost) / costs_per_unit(space));
}

namespace detail {

// Hangs a finished search below the tree node `at`, which is that search's root: its plan, the plan's
// siblings, and up to `extra` deeper nodes.
template <LabellingSpace S>
void graft(LabelledTree& tree, int32_t at, const S& space, const BestFirst<S>& search, Knowledge along_plan,
           int extra) {
  const std::vector<NodeId> plan = search.plan_nodes();
  const auto optimum = search.node(plan.back()).g;
  const float g_at = tree.nodes[at].g;
  std::vector<uint8_t> on_plan(search.size());
  for (const NodeId id : plan) on_plan[id] = 1;
  std::vector<int32_t> place(search.size(), -1);
  place[0] = at;
  tree.nodes[at].knowledge = along_plan;
  tree.nodes[at].cost_to_go = in_units(space, optimum);

  for (NodeId id = 1; id < search.size(); ++id) {
    const auto& node = search.node(id);
    if (place[node.parent] < 0 ||
        (on_plan[node.parent] == 0 && (!search.standing(id).closed || extra-- <= 0)))
      continue;
    place[id] = static_cast<int32_t>(tree.nodes.size());
    tree.nodes.push_back({place[node.parent], g_at + in_units(space, node.g),
                          in_units(space, space.base(node.state)),
                          in_units(space, std::max(optimum, search.standing(id).f) - node.g),
                          on_plan[id] != 0 ? along_plan : Knowledge::kAtLeast, space.pieces(node.state)});
  }
}

template <LabellingSpace S>
LabelledTree whole_search(S& space, const Limits& limits, Guide* guide, const Stopwatch& clock) {
  BestFirst search(space, {.bound_share = 0, .limits = limits, .keeps_tree = true, .keeps_pruned = true},
                   guide, clock);
  LabelledTree tree{search.run(), {}};
  tree.nodes.reserve(search.size());
  for (NodeId id = 0; id < search.size(); ++id) {
    const auto& node = search.node(id);
    tree.nodes.push_back({id == 0 ? -1 : static_cast<int32_t>(node.parent), in_units(space, node.g),
                          in_units(space, space.base(node.state)),
                          in_units(space, search.standing(id).f - node.g), Knowledge::kAtLeast,
                          space.pieces(node.state)});
  }
  for (const NodeId goal : search.goals()) tree.nodes[goal].knowledge = Knowledge::kExact;
  return tree;
}

}  // namespace detail

// The guide may be null.
template <LabellingSpace S>
LabelledTree label_tree(S& instance, const LabelSettings& settings, Guide* guide, const Stopwatch& clock,
                        Rng& rng) {
  std::optional<S> easier;
  if (settings.scrambled) {
    const auto states = instance.scramble(0, rng);
    easier.emplace(instance.from(states[rng.below(states.size())]));
  }
  S& space = easier ? *easier : instance;
  if (settings.whole_search) return detail::whole_search(space, settings.limits, guide, clock);
  Settings astar{.limits = settings.limits, .keeps_tree = true};
  const auto is_label = [&](const Result& result) {
    return result.status == Status::kOptimal || (result.status == Status::kSolved && !settings.needs_proof);
  };
  LabelledTree tree;
  {
    BestFirst search(space, astar, guide, clock);
    tree.result = search.run();
    if (!is_label(tree.result)) return tree;
    const auto root = search.node(0).state;
    tree.nodes.push_back(
        {-1, 0, in_units(space, space.base(root)), 0, Knowledge::kOnPlan, space.pieces(root)});
    detail::graft(tree, 0, space, search, Knowledge::kOnPlan, settings.extra_nodes);
  }

  // A detour may be far harder than the instance. Such a one keeps its lower bound.
  astar.limits.expansions = std::min(astar.limits.expansions, 2 * tree.result.expansions + 2000);
  std::vector<int32_t> unknown;
  size_t listed = 0;
  for (int detour = 0; detour < settings.detours; ++detour) {
    for (; listed < tree.nodes.size(); ++listed) {
      if (tree.nodes[listed].knowledge == Knowledge::kAtLeast)
        unknown.push_back(static_cast<int32_t>(listed));
    }
    if (unknown.empty()) break;
    std::swap(unknown[rng.below(unknown.size())], unknown.back());
    const int32_t at = unknown.back();
    unknown.pop_back();

    S rest = space.from(tree.nodes[at].pieces);
    BestFirst search(rest, astar, guide, clock);
    const Result result = search.run();
    if (is_label(result)) {
      detail::graft(tree, at, rest, search, Knowledge::kExact, 0);
    } else if (result.status == Status::kUnsolvable) {
      tree.nodes[at].knowledge = Knowledge::kDeadEnd;
    } else {
      tree.nodes[at].cost_to_go =
          std::max(tree.nodes[at].cost_to_go, static_cast<float>(result.lower_bound.value_or(0)));
    }
  }
  return tree;
}

}  // namespace coppice::search
