#pragma once

#include <algorithm>
#include <vector>

#include "search/bucket_queue.h"

namespace coppice::search {

// BucketQueue's interface and order, for keys too large to have a bucket each. It needs no links.
class HeapQueue {
 public:
  NodeId push(size_t key, NodeId node) {
    entries_.push_back({key, node});
    std::ranges::push_heap(entries_, kLater);
    return kNoNode;
  }

  NodeId top(size_t limit) const {
    return !entries_.empty() && entries_[0].key < limit ? entries_[0].node : kNoNode;
  }

  void pop(NodeId /*link*/) {
    std::ranges::pop_heap(entries_, kLater);
    entries_.pop_back();
  }

  // With room to grow.
  size_t bytes() const { return 2 * entries_.capacity() * sizeof(Entry); }

 private:
  struct Entry {
    size_t key;
    NodeId node;
  };
  static constexpr auto kLater = [](const Entry& a, const Entry& b) {
    return a.key != b.key ? a.key > b.key : a.node < b.node;
  };

  std::vector<Entry> entries_;
};

}  // namespace coppice::search
