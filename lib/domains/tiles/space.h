// Sliding tiles as a search space, over either store.
#pragma once

#include "domains/tiles/patterns.h"
#include "domains/tiles/puzzle.h"
#include "domains/tiles/stores.h"

namespace coppice::tiles {

struct Bound {
  bool is_none = false;
  const Patterns* patterns = nullptr;  // or else Manhattan distance
};

// The puzzle and the tables must outlive it.
template <class Store>
class Space {
 public:
  using Cost = search::Cost;
  using State = Store::State;
  using Child = search::Child<State>;
  static constexpr bool kHasDeadEnds = false;

  Space(const Tiles& puzzle, const Store::Tables& tables, Bound bound, Places start, bool is_solvable)
      : puzzle_(puzzle),
        tables_(tables),
        bound_(bound),
        is_solvable_(is_solvable),
        places_(std::move(start)),
        store_(tables),
        start_(store_.first(places_)) {}

  Child root() {
    store_.unpack(start_, places_);
    if (!is_solvable_) return {start_, 0, search::kInfinite, false};
    const int manhattan = puzzle_.bound(places_);
    return {start_, 0, bound(manhattan, [&](int tile) { return places_[tile]; }), manhattan == 0};
  }

  bool enter(State state, Cost g) {
    current_ = state;
    g_ = g;
    return store_.enter(state, g);
  }

  [[gnu::always_inline]] void prefetch(State state)
    requires std::same_as<Store, WordStore>
  {
    store_.prefetch(state);
  }
  uint64_t identity(State state) const { return store_.identity(state); }

  [[gnu::always_inline]] void expand(Cost /*limit*/, std::vector<Child>& children) {
    const int before = store_.manhattan();
    store_.slide([&](State child, int tile, int from, int to, const auto& place) {
      const int manhattan = before + store_.distance(tile, to) - store_.distance(tile, from);
      search::add_child(children, child, g_ + 1, bound(manhattan, place), manhattan == 0);
    });
  }

  std::string plan(std::span<const State> path) const {
    std::vector<Cell> blanks;
    blanks.reserve(path.size());
    for (const State& state : path) blanks.push_back(store_.blank_of(state));
    return puzzle_.plan(blanks);
  }

  size_t bytes() const { return store_.bytes(); }

  // A guide corrects Manhattan distance, whatever the bound is. Every child is described, since none is left
  // out.
  void describe(std::span<const Child> /*children*/, PieceBatch& batch) {
    store_.unpack(current_, places_);
    batch.parent.resize(places_.size() - 1);
    for (size_t tile = 1; tile < places_.size(); ++tile)
      batch.parent[tile - 1] = puzzle_.piece(static_cast<int>(tile), places_[tile]);
    batch.children.clear();
    const int before = store_.manhattan();
    store_.slide([&](State /*child*/, int tile, int from, int to, const auto& /*place*/) {
      const Piece moved = puzzle_.piece(tile, from);
      batch.children.push_back(
          {{moved, moved},
           {puzzle_.piece(tile, to), moved},
           static_cast<float>(before + store_.distance(tile, to) - store_.distance(tile, from))});
    });
  }

  BoardFeatures features() const { return puzzle_.features(); }
  std::vector<Piece> pieces(State state) const { return puzzle_.pieces(places_of(state)); }

  Cost base(State state) const {
    const Places& places = places_of(state);
    int total = 0;
    for (size_t tile = 1; tile < places.size(); ++tile)
      total += store_.distance(static_cast<int>(tile), places[tile]);
    return total;
  }

  Space from(std::span<const Piece> pieces) const {
    return {puzzle_, tables_, bound_, puzzle_.state_of(pieces), true};
  }
  std::vector<std::vector<Piece>> scramble(int moves, Rng& rng) const { return puzzle_.scramble(moves, rng); }

 private:
  template <class Place>
  [[gnu::always_inline]] int bound(int manhattan, const Place& place) const {
    return bound_.patterns != nullptr ? bound_.patterns->bound(place) : bound_.is_none ? 0 : manhattan;
  }

  const Places& places_of(State state) const {
    store_.unpack(state, places_);
    return places_;
  }

  const Tiles& puzzle_;
  const Store::Tables& tables_;
  Bound bound_;
  bool is_solvable_;
  mutable Places places_;  // scratch
  Store store_;
  State start_;
  State current_{};
  Cost g_ = 0;
};

}  // namespace coppice::tiles
