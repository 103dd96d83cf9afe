// The least g at which each state has been reached: an open-addressing hash table of packed states.
//
// A large table is several segments of staggered sizes, each of which grows on its own. So its memory rises
// smoothly, it never holds two copies of itself, and no insertion takes long.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/pages.h"
#include "search/space.h"

namespace coppice::search {

template <class Key>
[[gnu::always_inline]] inline uint64_t hash_of(const Key& key) {
  uint64_t hash = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < sizeof key; at += sizeof hash) {
    uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(&key) + at, std::min(sizeof word, sizeof key - at));
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9;
  }
  return hash;  // whose high bits are the good ones
}

// A key and its g. Bytes need no alignment, so nothing is padded.
template <class Key>
class WideSlot {
  static_assert(std::has_unique_object_representations_v<Key>,
                "a packed state is hashed and compared by its bytes, so it can have no padding or floats");

 public:
  bool is_empty() const { return g_ == kInfinite; }
  bool holds(const Key& key) const { return std::memcmp(&key_, &key, sizeof key) == 0; }
  Key key() const { return std::bit_cast<Key>(key_); }
  Cost g() const { return g_; }

  void set(const Key& key, Cost g) {
    key_ = std::bit_cast<decltype(key_)>(key);
    g_ = g;
  }

 private:
  std::array<std::byte, sizeof(Key)> key_{};
  Cost g_ = kInfinite;
};

// A key of 56 bits, for spaces in which no optimal plan costs 254. A higher g is kept as that, which may turn
// away a better path, but only one that is too long to matter.
class NarrowSlot {
 public:
  bool is_empty() const { return word_ == kEmpty; }
  bool holds(uint64_t key) const { return word_ >> 8 == key; }
  uint64_t key() const { return word_ >> 8; }
  Cost g() const { return is_empty() ? kInfinite : static_cast<Cost>(word_ & 255); }
  void set(uint64_t key, Cost g) { word_ = key << 8 | std::min(g, 254); }

 private:
  static constexpr uint64_t kEmpty = ~uint64_t{0};
  uint64_t word_ = kEmpty;
};

template <class Key, class Slot = WideSlot<Key>>
class StateTable {
 public:
  StateTable() : segments_(1) { segments_[0] = make_segment(kFirstSlots); }

  // Records the g, unless the state has been reached at one that is no greater.
  [[gnu::always_inline]] bool improve(const Key& key, Cost g) {
    const uint64_t hash = hash_of(key);
    Segment& segment = segment_of(hash);
    Slot& slot = segment.find(key, hash);
    if (slot.g() <= g) return false;
    const bool is_new = slot.is_empty();
    slot.set(key, g);
    if (is_new && --segment.room == 0) grow(segment);
    return true;
  }

  // kInfinite for a state that has not been reached.
  Cost least_g(const Key& key) {
    const uint64_t hash = hash_of(key);
    return segment_of(hash).find(key, hash).g();
  }

  // Starts loading what a later call for this state will need.
  [[gnu::always_inline]] void prefetch(const Key& key) {
    const uint64_t hash = hash_of(key);
    const auto* home = reinterpret_cast<const char*>(segment_of(hash).home(hash));
    __builtin_prefetch(home);
    __builtin_prefetch(home + 32);
  }

  // A segment that is about to grow counts with its successor.
  size_t bytes() const {
    size_t slots = slots_;
    for (const Segment& segment : segments_)
      slots += segment.room * segments_.size() < kStatesBetweenChecks ? segment.size * 3 / 2 : 0;
    return slots * sizeof(Slot);
  }

 private:
  static constexpr size_t kFirstSlots = 32;
  static constexpr size_t kSlotsBeforeSplit = 1 << 19;
  static constexpr size_t kSegments = 8;
  static constexpr size_t kStatesBetweenChecks = 1 << 14;

  struct Segment {
    Slot* home(uint64_t hash) const { return pages.as<Slot>() + ((hash >> 32) * size >> 32); }

    // The key's slot, or the empty one where it belongs.
    Slot& find(const Key& key, uint64_t hash) const {
      Slot* const first = pages.as<Slot>();
      Slot* slot = home(hash);
      while (!slot->is_empty() && !slot->holds(key)) {
        if (++slot == first + size) [[unlikely]]
          slot = first;
      }
      return *slot;
    }

    Pages pages;
    size_t size = 0;
    size_t room = 0;  // for states, before it is too full
  };

  Segment& segment_of(uint64_t hash) { return segments_[hash >> 28 & mask_]; }

  Segment make_segment(size_t size) {
    Segment segment{Pages(size * sizeof(Slot)), size, size * 3 / 4};
    std::fill_n(segment.pages.template as<Slot>(), size, Slot());
    slots_ += size;
    return segment;
  }

  // A state's place follows the order of the hashes, so this reads and writes in order.
  [[gnu::noinline]] void grow(Segment& full) {
    const Segment old = std::move(full);
    if (old.size * sizeof(Slot) >= Pages::kHugeBytes) slots_ -= old.size;  // the allocator keeps smaller ones
    if (mask_ != 0) {
      full = make_segment(old.size * 3 / 2);
    } else if (old.size < kSlotsBeforeSplit) {
      full = make_segment(old.size * (old.size < kSlotsBeforeSplit / 4 ? 4 : 2));
    } else {
      segments_.resize(kSegments);
      mask_ = kSegments - 1;
      for (size_t i = 0; i < kSegments; ++i)
        segments_[i] = make_segment(old.size / kSegments * (2 * kSegments + i) / (3 * kSegments / 2));
    }
    for (const Slot& slot : std::span(old.pages.template as<Slot>(), old.size)) {
      if (slot.is_empty()) continue;
      const Key key = slot.key();
      const uint64_t hash = hash_of(key);
      Segment& segment = segment_of(hash);
      segment.find(key, hash) = slot;
      --segment.room;
    }
  }

  std::vector<Segment> segments_;
  uint64_t mask_ = 0;
  size_t slots_ = 0;
};

}  // namespace coppice::search
