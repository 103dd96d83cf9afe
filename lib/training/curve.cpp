#include "training/curve.h"

#include <algorithm>
#include <utility>

namespace coppice::training {
namespace {

using Node = search::LabelledTree::Node;

int32_t close_bag(nn::Bags& bags) {
  bags.starts.push_back(static_cast<int32_t>(bags.rows.size()));
  return static_cast<int32_t>(bags.starts.size()) - 2;
}

// The goals of the first plan and of the best few.
std::vector<int32_t> goals_of(std::span<const Node> nodes) {
  constexpr ptrdiff_t kMostPlans = 4;
  std::vector<int32_t> goals;
  for (int32_t id = 1; id < std::ssize(nodes); ++id) {
    if (nodes[id].knowledge == search::Knowledge::kExact) goals.push_back(id);
  }
  if (std::ssize(goals) > kMostPlans) goals.erase(goals.begin() + 1, goals.end() - (kMostPlans - 1));
  return goals;
}

// The plans but for their goals, and then the nodes that are fewest moves off them.
std::vector<int32_t> nodes_to_keep(std::span<const Node> nodes, std::span<const int32_t> goals, size_t most) {
  std::vector<int32_t> remove(nodes.size(), 1);
  for (const int32_t goal : goals) {
    for (int32_t id = nodes[goal].parent; id >= 0; id = nodes[id].parent) remove[id] = 0;
  }
  std::vector<int32_t> kept;
  for (int32_t id = 0; id < std::ssize(nodes); ++id) {
    most += remove[id] == 0 ? 1 : 0;
    if (remove[id] != 0) remove[id] += remove[nodes[id].parent];
    if (nodes[id].knowledge != search::Knowledge::kExact) kept.push_back(id);
  }
  std::ranges::stable_sort(kept, {}, [&](int32_t id) { return remove[id]; });
  kept.resize(std::min(kept.size(), most));
  return kept;
}

}  // namespace

std::vector<int32_t> Curves::add(const search::LabelledTree& tree, int32_t first_state, size_t most_nodes,
                                 float gap_before_a_plan) {
  const std::span<const Node> nodes = tree.nodes;
  const std::vector<int32_t> goals = goals_of(nodes);
  if (goals.empty()) return {};
  std::vector<int32_t> kept = nodes_to_keep(nodes, goals, most_nodes);
  std::vector<int32_t> state_of(nodes.size());
  for (int32_t i = 0; i < std::ssize(kept); ++i) state_of[kept[i]] = first_state + i;

  // [step]: its waits. Step k is made by plan k or any later one, while plan k - 1 is the incumbent.
  std::vector<std::vector<int32_t>> waits_for(goals.size());
  for (size_t plan = 0; plan < goals.size(); ++plan) {
    // By node on the plan: the path of the rest. A goal counts once it is generated, so the last has none.
    constexpr int32_t kOff = -2;
    constexpr int32_t kNone = -1;
    std::vector<int32_t> rest_after(nodes.size(), kOff);
    std::vector<int32_t> rest;
    for (int32_t id = nodes[goals[plan]].parent; id >= 0; id = nodes[id].parent) {
      paths.rows.append_range(rest);
      rest_after[id] = rest.empty() ? kNone : close_bag(paths);
      rest.push_back(state_of[id]);
    }

    std::vector<std::pair<int32_t, float>> races;  // each with its node's g + bound
    for (const int32_t node : kept) {
      int32_t fork = node;
      while (rest_after[fork] == kOff) fork = nodes[fork].parent;
      if (fork == node || rest_after[fork] == kNone) continue;
      for (int32_t id = node; id != fork; id = nodes[id].parent) paths.rows.push_back(state_of[id]);
      races.emplace_back(branches.size(), nodes[node].g + nodes[node].cost_to_go);
      branches.push_back(close_bag(paths));
      rests.push_back(rest_after[fork]);
    }
    for (size_t step = 0; step <= plan; ++step) {
      for (const auto& [race, least_cost] : races) {
        if (step == 0 || least_cost < nodes[goals[step - 1]].g) waits.rows.push_back(race);
      }
      waits_for[step].push_back(close_bag(waits));
      plan_lengths.push_back(static_cast<float>(rest.size()));
    }
  }

  float gap = gap_before_a_plan;
  for (size_t step = 0; step < goals.size(); ++step) {
    steps.rows.append_range(waits_for[step]);
    trees.rows.push_back(close_bag(steps));
    const float cost = nodes[goals[step]].g;
    const float next_gap = std::min(cost > 0 ? 1 - nodes[goals.back()].g / cost : 0, gap);
    weights.push_back(std::exchange(gap, next_gap) - next_gap);
  }
  close_bag(trees);
  return kept;
}

}  // namespace coppice::training
