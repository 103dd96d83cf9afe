// The box layouts that a search has expanded. Each keeps its boxes in rising order with their
// assignment, and the least g at which the player has stood at each of a fixed number of posts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/block_array.h"
#include "core/random.h"
#include "domains/sokoban/matching.h"
#include "search/space.h"

namespace coppice::sokoban {

class LayoutStore {
 public:
  using Id = uint32_t;

  LayoutStore(size_t boxes, size_t posts) : count_(boxes), posts_(posts), boxes_(boxes), least_g_(posts) {}

  // The layout with boxes on these cells, and whether it is new. A new one copies the assignment.
  std::pair<Id, bool> find_or_add(std::span<const Box> wanted) {
    uint64_t sum = 0;
    for (const Box& box : wanted) sum = (sum + box.cell) * 0x9E3779B97F4A7C15;
    const auto hash = static_cast<uint32_t>(mix_bits(sum));
    const size_t mask = slots_.size() - 1;
    size_t index = hash & mask;
    for (; slots_[index].id != kEmpty; index = (index + 1) & mask) {
      const Slot slot = slots_[index];
      if (slot.hash == hash && std::ranges::equal(boxes(slot.id), wanted, {}, &Box::cell, &Box::cell)) {
        return {slot.id, false};
      }
    }
    const Id id = boxes_.size();
    slots_[index] = {hash, id};
    std::ranges::copy(wanted, boxes_.append());
    std::fill_n(least_g_.append(), posts_, kNeverStood);
    if (2 * size_t{id} > mask) grow();
    return {id, true};
  }

  std::span<Box> boxes(Id id) const { return {boxes_.row(id), count_}; }
  search::Cost* least_g(Id id) const { return least_g_.row(id); }

  // Growing holds the old table and one of twice its size.
  size_t bytes() const { return boxes_.bytes() + least_g_.bytes() + 3 * slots_.size() * sizeof(Slot); }

 private:
  static constexpr Id kEmpty = ~Id{0};
  static constexpr search::Cost kNeverStood = 1 << 29;

  struct Slot {
    uint32_t hash = 0;
    Id id = kEmpty;
  };

  void grow() {
    std::vector<Slot> larger(2 * slots_.size());
    const size_t mask = larger.size() - 1;
    for (const Slot slot : slots_) {
      if (slot.id == kEmpty) continue;
      size_t index = slot.hash & mask;
      while (larger[index].id != kEmpty) index = (index + 1) & mask;
      larger[index] = slot;
    }
    slots_ = std::move(larger);
  }

  size_t count_;
  size_t posts_;
  BlockArray<Box> boxes_;
  BlockArray<search::Cost> least_g_;
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
};

}  // namespace coppice::sokoban
