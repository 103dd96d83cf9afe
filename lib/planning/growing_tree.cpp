#include "planning/growing_tree.h"

#include <algorithm>
#include <limits>

#include "planning/actions.h"

namespace coppice::planning {
namespace {

// Of a table with a row for each node. The kept rows rise, and none is the first, so each moves up.
template <class T>
void keep_rows(std::vector<T>& table, size_t nodes, std::span<const int32_t> kept) {
  const size_t size = table.size() / nodes;
  for (size_t row = 0; row < kept.size(); ++row)
    std::copy_n(table.data() + kept[row] * size, size, table.data() + row * size);
  table.resize(kept.size() * size);
}

}  // namespace

std::vector<int32_t> GrowingTree::keep_subtree(int32_t root) {
  const size_t size = nodes.size();
  std::vector<int32_t> kept;
  std::vector<int32_t> renumbered(size, -1);
  for (int32_t node = root; node <= newest(); ++node) {
    if (node != root && renumbered[nodes[node].parent] < 0) continue;
    renumbered[node] = static_cast<int32_t>(kept.size());
    kept.push_back(node);
  }
  keep_rows(nodes, size, kept);
  keep_rows(observations, size, kept);
  keep_rows(children_, size, kept);
  keep_rows(counts_, size, kept);
  keep_rows(notes_, size, kept);
  for (Node& node : nodes) node.parent = renumbered[node.parent];
  for (int32_t& below : children_) below = below < 0 ? -1 : renumbered[below];
  nodes[0] = {-1, -1, 0, false};
  legal_actions = legal(0);
  return kept;
}

ActionSet GrowingTree::proven_best() const {
  std::vector<double> totals(nodes.size(),
                             -std::numeric_limits<double>::infinity());  // from the edge above on
  for (int32_t node = newest(); node > 0; --node) {
    totals[node] = nodes[node].reward + (nodes[node].terminal ? 0 : totals[node]);
    totals[nodes[node].parent] = std::max(totals[nodes[node].parent], totals[node]);
  }
  return best_actions(legal(0), [&](int action) { return static_cast<float>(totals[child(0, action)]); });
}

}  // namespace coppice::planning
