#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "search/bucket_queue.h"

namespace coppice::search {

// BucketQueue's interface, for keys too large to have a bucket each. Even fine costs have many ties, so a
// small table gives recent keys a bucket, which takes one place in the heap.
class HeapQueue {
 public:
  [[gnu::always_inline]] NodeId push(size_t key, NodeId node) {
    Bucket& bucket = bucket_of(key);
    if (bucket.key == key) return std::exchange(bucket.head, node);
    push_entry(bucket, key, node);
    return kNoNode;
  }

  NodeId top(size_t limit) {
    while (!entries_.empty() && entries_[0].key < limit) {
      if (entries_[0].head != kNoNode) return entries_[0].head;
      Bucket& bucket = bucket_of(entries_[0].key);
      if (bucket.head != kNoNode) return bucket.head;
      bucket.key = kNoKey;
      pop_entry();
    }
    return kNoNode;
  }

  size_t top_key() const { return entries_[0].key; }

  [[gnu::always_inline]] void pop(NodeId link) {
    entries_[0].head == kNoNode ? void(bucket_of(top_key()).head = link) : pop_entry();
  }

  // Growing holds two copies.
  size_t bytes() const { return 2 * entries_.size() * sizeof(Bucket); }

 private:
  static constexpr size_t kNoKey = ~size_t{0};
  struct Bucket {
    size_t key = kNoKey;
    NodeId head = kNoNode;
  };
  Bucket& bucket_of(size_t key) { return buckets_[key * 0x9E3779B97F4A7C15 >> 54]; }

  [[gnu::noinline]] void push_entry(Bucket& bucket, size_t key, NodeId node) {
    const bool is_free = bucket.key == kNoKey;
    if (is_free) bucket = {key, node};
    entries_.emplace_back();
    rise(entries_.size() - 1, key, is_free ? kNoNode : node);
  }

  // The standard heap chooses a child by a branch, which is taken at random.
  [[gnu::noinline]] void pop_entry() {
    const size_t last = entries_.size() - 1;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
      child += static_cast<size_t>(entries_[child + 1].key < entries_[child].key);
      put(std::exchange(hole, child), entries_[child].key, entries_[child].head);
    }
    rise(hole, entries_[last].key, entries_[last].head);
    entries_.pop_back();
  }

  void rise(size_t hole, size_t key, NodeId head) {
    for (size_t parent = 0; hole > 0 && key < entries_[parent = (hole - 1) / 2].key; hole = parent)
      put(hole, entries_[parent].key, entries_[parent].head);
    put(hole, key, head);
  }

  void put(size_t place, size_t key, NodeId head) {
    entries_[place].key = key;
    entries_[place].head = head;
  }

  std::vector<Bucket> entries_;  // each a lone node, or with no node the key of a bucket
  std::vector<Bucket> buckets_ = std::vector<Bucket>(1024);
};

}  // namespace coppice::search
