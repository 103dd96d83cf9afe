// The least g at which each state has been reached: an open-addressing hash table of packed states.
//
// A large table is many segments of staggered sizes, each of which grows on its own. So its memory rises
// smoothly, it never holds two copies of itself, and no insertion takes long.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "core/random.h"
#include "search/space.h"

namespace coppice::search {

template <class Key>
class StateTable {
  static_assert(std::has_unique_object_representations_v<Key>,
                "a packed state is hashed and compared by its bytes, so it can have no padding or floats");

 public:
  StateTable() : segments_(1) { resize(segments_[0], kFirstSlots); }

  // Records the g, unless the state has been reached at one that is no greater.
  bool improve(const Key& key, Cost g) {
    const uint64_t hash = hash_of(key);
    Segment& segment = segments_[hash & mask_];
    Slot& slot = segment.find(key, hash);
    if (slot.g <= g) return false;
    const bool is_new = slot.g == kInfinite;
    slot = {key, g};
    if (is_new && --segment.room == 0) grow(segment);
    return true;
  }

  // kInfinite for a state that has not been reached.
  Cost least_g(const Key& key) {
    const uint64_t hash = hash_of(key);
    return segments_[hash & mask_].find(key, hash).g;
  }

  // Starts loading what a later call for this state will need.
  void prefetch(const Key& key) {
    const uint64_t hash = hash_of(key);
    __builtin_prefetch(segments_[hash & mask_].home(hash));
  }

  size_t bytes() const { return slots_ * sizeof(Slot); }

 private:
  static constexpr size_t kFirstSlots = 32;
  static constexpr size_t kSlotsBeforeSplit = 1 << 15;
  static constexpr size_t kSegments = 128;

#pragma pack(push, 4)
  struct Slot {
    Key key{};
    Cost g = kInfinite;
  };
#pragma pack(pop)

  struct Segment {
    Slot* home(uint64_t hash) { return &slots[(hash >> 32) * slots.size() >> 32]; }

    // The key's slot, or the empty one where it belongs.
    Slot& find(const Key& key, uint64_t hash) {
      Slot* slot = home(hash);
      while (slot->g != kInfinite && std::memcmp(&slot->key, &key, sizeof key) != 0)
        slot = slot == &slots.back() ? slots.data() : slot + 1;
      return *slot;
    }

    std::vector<Slot> slots;
    size_t room = 0;  // for states, before it is too full
  };

  static uint64_t hash_of(const Key& key) {
    uint64_t hash = 0;
    for (size_t at = 0; at < sizeof key; at += sizeof hash) {
      uint64_t word = 0;
      std::memcpy(&word, reinterpret_cast<const char*>(&key) + at, std::min(sizeof word, sizeof key - at));
      hash = mix_bits(hash ^ word);
    }
    return hash;
  }

  // Gives the old slots.
  std::vector<Slot> resize(Segment& segment, size_t slots) {
    slots_ += slots - segment.slots.size();
    segment.room = slots * 3 / 4;
    return std::exchange(segment.slots, std::vector<Slot>(slots));
  }

  void grow(Segment& full) {
    const size_t size = full.slots.size();
    const bool splits = mask_ == 0 && size >= kSlotsBeforeSplit;
    const std::vector<Slot> old = resize(full, splits ? 0 : mask_ == 0 ? 4 * size : 2 * size);
    if (splits) {
      segments_.resize(kSegments);
      mask_ = kSegments - 1;
      for (size_t i = 0; i < kSegments; ++i)
        resize(segments_[i], 2 * size * (kSegments + i) / kSegments / kSegments);
    }
    for (const Slot& slot : old) {
      if (slot.g != kInfinite) improve(Key(slot.key), slot.g);
    }
  }

  std::vector<Segment> segments_;
  uint64_t mask_ = 0;
  size_t slots_ = 0;
};

}  // namespace coppice::search
