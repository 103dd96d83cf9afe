#pragma once

#include <optional>

#include "core/block_array.h"
#include "core/text.h"
#include "search/state_table.h"

namespace coppice::search {

// The expanded states of a space whose size is known only at run time: rows of items, each with its least g.
template <class Item, class C = Cost>
class RowTable {
 public:
  using Id = uint32_t;

  explicit RowTable(size_t width) : width_(width), rows_(width) {}

  // Adds the state, or lowers its g. Nothing if it has been added at a g that is no greater.
  std::optional<Id> improve(std::span<const Item> state, C g) {
    // Another state with the same hash sends this one on to the next.
    for (uint64_t key = hash_bytes({reinterpret_cast<const char*>(state.data()), state.size_bytes()});;
         ++key) {
      const Cost id = ids_.least_g(key);
      if (id == kInfinite) {
        ids_.improve(key, static_cast<Cost>(rows_.size()));
        std::ranges::copy(state, rows_.append());
        *g_.append() = g;
        return rows_.size() - 1;
      }
      if (!std::ranges::equal(row(id), state)) continue;
      if (g_[id] <= g) return std::nullopt;
      g_[id] = g;
      return id;
    }
  }

  std::span<const Item> row(Id id) const { return {rows_.row(id), width_}; }
  size_t bytes() const { return rows_.bytes() + g_.bytes() + ids_.bytes(); }

 private:
  size_t width_;
  BlockArray<Item> rows_;
  BlockArray<C> g_;
  StateTable<uint64_t> ids_;
};

}  // namespace coppice::search
