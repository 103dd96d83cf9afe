#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace coppice::search {

using NodeId = uint32_t;
inline constexpr NodeId kNoNode = ~NodeId{0};

// A priority queue on small whole keys, last in first out within a key. Each bucket is a list linked
// through a field that the caller keeps in the node, so the queue holds nothing for each node.
class BucketQueue {
 public:
  // Returns the link to keep with the node.
  [[gnu::always_inline]] NodeId push(size_t key, NodeId node) {
    if (key >= heads_.size()) [[unlikely]]
      grow(key);
    least_ = std::min(least_, key);
    const NodeId link = heads_[key];
    heads_[key] = node;
    return link;
  }

  // The node with the least key, or kNoNode if no key is below the limit.
  NodeId top(size_t limit) {
    const size_t end = std::min(limit, heads_.size());
    while (least_ < end && heads_[least_] == kNoNode) ++least_;
    return least_ < end ? heads_[least_] : kNoNode;
  }

  size_t top_key() const { return least_; }

  // Removes the node that top() returned, given its link.
  void pop(NodeId link) { heads_[least_] = link; }

  size_t bytes() const { return heads_.capacity() * sizeof(NodeId); }

 private:
  [[gnu::noinline]] void grow(size_t key) { heads_.resize(key + key / 2 + 64, kNoNode); }

  std::vector<NodeId> heads_;
  size_t least_ = 0;
};

}  // namespace coppice::search
