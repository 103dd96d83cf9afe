// Two ways to keep the states of sliding tiles. Both look for a duplicate only when a state is expanded, and
// never undo the last move, which leaves few to find.
//
// slide(visit) calls visit(child, tile moved, its old cell, its new cell, place), where place(tile) is the
// child's.
#pragma once

#include <bit>

#include "domains/tiles/frame.h"
#include "search/row_table.h"

namespace coppice::tiles {

// Up to 16 cells, in one word: four bits for each tile's cell. The blank is on the cell that is left, so its
// four bits say where it was before.
class WordStore {
 public:
  static constexpr int kMostCells = 16;
  using State = std::array<uint32_t, 2>;  // halves, so that a node needs no padding

  // What depends on the board alone.
  struct Tables {
    explicit Tables(Frame frame) {
      for (int cell = 0; cell < frame.cells(); ++cell) {
        all_cells ^= cell;
        for (int tile = 1; tile < frame.cells(); ++tile)
          distances[tile][cell] = static_cast<uint8_t>(frame.distance(tile, cell));
        for (int direction = 0; direction < kDirections; ++direction) {
          if (const int to = frame.beside(cell, direction); to >= 0) neighbours[cell] |= 1U << to;
        }
      }
      for (size_t pair = 0; pair < 8; ++pair) {
        for (size_t cells = 0; cells < 256; ++cells)
          pair_distances[pair][cells] = distances[2 * pair][cells % 16] + distances[2 * pair + 1][cells / 16];
      }
      no_tiles = 15 | (frame.cells() == kMostCells ? 0 : ~uint64_t{0} << 4 * frame.cells());
    }
    std::array<std::array<uint8_t, kMostCells>, kMostCells> distances{};  // by tile and cell
    std::array<std::array<uint8_t, 256>, 8> pair_distances{};
    std::array<uint32_t, kMostCells> neighbours{};
    uint64_t no_tiles;
    int all_cells = 0;  // their exclusive or
  };

  explicit WordStore(const Tables& tables) : tables_(tables) {}

  static State first(std::span<const Cell> places) {
    uint64_t word = 0;
    for (size_t tile = 0; tile < places.size(); ++tile) word |= uint64_t{places[tile]} << 4 * tile;
    return std::bit_cast<State>(word);
  }

  static uint64_t identity(State state) { return std::bit_cast<uint64_t>(state) & ~uint64_t{15}; }
  [[gnu::always_inline]] void prefetch(State state) { expanded_.prefetch(key_of(state)); }

  [[gnu::always_inline]] bool enter(State state, search::Cost g) {
    current_ = state;
    return expanded_.improve(key_of(state), g);
  }

  int manhattan() const {
    int total = 0;
    for (size_t pair = 0; pair < 8; ++pair)
      total += tables_.pair_distances[pair][identity(current_) >> 8 * pair & 255];
    return total;
  }

  int distance(int tile, int cell) const { return tables_.distances[tile][cell]; }

  template <class Visit>
  [[gnu::always_inline]] void slide(const Visit& visit) const {
    constexpr uint64_t kOnes = 0x1111111111111111;
    const uint64_t word = identity(current_);
    const int blank = blank_of(current_);
    for (uint32_t ways = tables_.neighbours[blank] & ~(1U << current_[0] % 16); ways != 0; ways &= ways - 1) {
      const int from = std::countr_zero(ways);
      const uint64_t differences = (word ^ from * kOnes) | tables_.no_tiles;
      const int tile =
          std::countr_zero((differences - kOnes) & ~differences & kOnes << 3) / 4;  // the first that is 0
      const uint64_t child = word ^ static_cast<uint64_t>(from ^ blank) << 4 * tile;
      visit(std::bit_cast<State>(child | blank), tile, from, blank,
            [=](int other) { return child >> 4 * other & 15; });
    }
  }

  Cell blank_of(State state) const {
    uint64_t word = identity(state);
    for (const int bits : {32, 16, 8, 4}) word ^= word >> bits;
    return (word ^ tables_.all_cells) & 15;
  }

  void unpack(State state, std::span<Cell> places) const {
    for (size_t tile = 1; tile < places.size(); ++tile) places[tile] = identity(state) >> 4 * tile & 15;
    places[0] = blank_of(state);
  }

  size_t bytes() const { return expanded_.bytes(); }

 private:
  // The blank and thirteen tiles. Only one order of the other two can be solved.
  uint64_t key_of(State state) const { return (identity(state) << 8 >> 8) | blank_of(state); }

  const Tables& tables_;
  State current_{};
  search::StateTable<uint64_t, search::NarrowSlot> expanded_;
};

// Any size. A state is an expanded one and the tile that slid from there, so a node is as small as on any
// board.
class RowStore {
 public:
  struct State {
    uint32_t before;
    Cell tile;  // the blank, for none
    Cell blank;
  };

  struct Tables {
    explicit Tables(Frame board) : frame(board) {
      for (int cell = 0; cell < frame.cells(); ++cell)
        points.push_back({cell % frame.width, cell / frame.width});
    }
    Frame frame;
    std::vector<std::array<int, 2>> points;
  };

  explicit RowStore(const Tables& tables)
      : tables_(tables), places_(tables.frame.cells()), expanded_(places_.size()) {}

  State first(std::span<const Cell> places) {
    return {expanded_.improve(places, search::kInfinite).value(), 0, places[0]};
  }

  uint64_t identity(State state) const {
    Places places(places_.size());
    unpack(state, places);
    return hash_bytes({reinterpret_cast<const char*>(places.data()), places.size() * sizeof(Cell)});
  }

  bool enter(State state, search::Cost g) {
    unpack(state, places_);
    last_tile_ = state.tile;
    const std::optional<uint32_t> id = expanded_.improve(places_, g);
    current_ = id.value_or(0);
    return id.has_value();
  }

  int manhattan() const {
    int total = 0;
    for (size_t tile = 1; tile < places_.size(); ++tile)
      total += distance(static_cast<int>(tile), places_[tile]);
    return total;
  }

  int distance(int tile, int cell) const {
    return std::abs(tables_.points[tile][0] - tables_.points[cell][0]) +
           std::abs(tables_.points[tile][1] - tables_.points[cell][1]);
  }

  template <class Visit>
  void slide(const Visit& visit) const {
    const Cell blank = places_[0];
    for (int direction = 0; direction < kDirections; ++direction) {
      const int from = tables_.frame.beside(blank, direction);
      if (from < 0 || from == places_[last_tile_]) continue;
      const auto tile = static_cast<Cell>(std::ranges::find(places_, from) - places_.begin());
      visit(State{current_, tile, static_cast<Cell>(from)}, tile, from, blank,
            [&](int other) { return other == tile ? blank : places_[other]; });
    }
  }

  static Cell blank_of(State state) { return state.blank; }

  void unpack(State state, std::span<Cell> places) const {
    std::ranges::copy(expanded_.row(state.before), places.begin());
    std::swap(places[0], places[state.tile]);
  }

  size_t bytes() const { return expanded_.bytes(); }

 private:
  const Tables& tables_;
  Places places_;
  Cell last_tile_ = 0;
  uint32_t current_ = 0;
  search::RowTable<Cell> expanded_;
};

}  // namespace coppice::tiles
