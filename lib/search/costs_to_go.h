// The true costs to go in a graph that has been listed: Dijkstra's algorithm, backwards from the goals.
#pragma once

#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

namespace coppice::search {

struct Arrival {
  uint32_t from;
  double cost;
};

// Calls visit(node, cost to go) for each node that can reach a goal, the nearest first.
template <class Visit>
void for_each_cost_to_go(const std::vector<std::vector<Arrival>>& arrivals,
                         const std::vector<uint32_t>& goals, const Visit& visit) {
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const uint32_t goal : goals) queue.emplace(0, goal);
  std::vector<uint8_t> settled(arrivals.size());
  while (!queue.empty()) {
    const auto [cost_to_go, node] = queue.top();
    queue.pop();
    if (std::exchange(settled[node], 1) != 0) continue;
    visit(node, cost_to_go);
    for (const Arrival& move : arrivals[node]) {
      if (settled[move.from] == 0) queue.emplace(cost_to_go + move.cost, move.from);
    }
  }
}

}  // namespace coppice::search
