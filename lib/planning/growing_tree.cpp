#include "planning/growing_tree.h"

#include <algorithm>
#include <limits>

#include "planning/actions.h"

namespace coppice::planning {
namespace {

// Of a table with a row for each node. The kept rows rise, and none is the first, so each moves up.
template <class T>
void keep_rows(std::vector<T>& table, size_t row_size, std::span<const int32_t> kept) {
  for (size_t row = 0; row < kept.size(); ++row)
    std::copy_n(table.data() + kept[row] * row_size, row_size, table.data() + row * row_size);
}

}  // namespace

void GrowingTree::add_rows() {
  counts_.resize(counts_.size() + counts_.size() / 2 + 24);
  children_.resize(counts_.size() * actions_, -1);
  notes_.resize(counts_.size() * note_size_);
}

void GrowingTree::clear_from(size_t node) {
  std::fill_n(children_.data() + node * actions_, (nodes.size() - node) * actions_, -1);
  std::fill_n(notes_.data() + node * note_size_, (nodes.size() - node) * note_size_, 0.0F);
}

std::vector<int32_t> GrowingTree::keep_subtree(int32_t root) {
  const size_t size = nodes.size();
  std::vector<int32_t> kept;
  std::vector<int32_t> renumbered(size, -1);
  for (int32_t node = root; node <= newest(); ++node) {
    if (node != root && renumbered[nodes[node].parent] < 0) continue;
    renumbered[node] = static_cast<int32_t>(kept.size());
    kept.push_back(node);
  }
  const size_t observation_size = observations.size() / size;
  keep_rows(nodes, 1, kept);
  keep_rows(observations, observation_size, kept);
  keep_rows(children_, actions_, kept);
  keep_rows(counts_, 1, kept);
  keep_rows(notes_, note_size_, kept);
  clear_from(kept.size());
  nodes.resize(kept.size());
  observations.resize(kept.size() * observation_size);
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
