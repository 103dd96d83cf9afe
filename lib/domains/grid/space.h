// A query as a search space. A state is a square.
#pragma once

#include <bit>

#include "core/random.h"
#include "domains/grid/map.h"
#include "search/space.h"

namespace coppice::grid {

// The least g at each square. Clearing a large map would take longer than a short search, so a thread uses
// its arrays again, and each use adds a lower offset to what it writes: whatever is left over is then too
// high to matter.
class LeastCosts {
 public:
  static constexpr Length kWays = kMoves + 1;  // the last is none

  LeastCosts() = default;
  explicit LeastCosts(size_t squares);
  LeastCosts(LeastCosts&&) = default;
  LeastCosts& operator=(LeastCosts&&) = default;
  ~LeastCosts();

  // Each value also holds the move that would go back, in its low bits.
  bool improve(size_t square, Length g, int way_back) {
    const Length value = array_.offset + g * kWays;
    if (array_.values[square] < value + kWays) return false;
    array_.values[square] = value + way_back;
    return true;
  }

  [[gnu::always_inline]] void prefetch(size_t square, size_t apart) const {
    __builtin_prefetch(&array_.values[square - std::min(square, apart)]);
    __builtin_prefetch(&array_.values[std::min(square + apart, array_.values.size() - 1)]);
  }

  // kWays or more if the square has since been reached at a lower g.
  uint64_t way_back(size_t square, Length g) const {
    return array_.values[square] - array_.offset - g * kWays;
  }

 private:
  struct Array {
    std::vector<Length> values;
    Length offset = 0;
  };
  static std::vector<Array>& spares();

  Array array_;
};

class Space {
 public:
  using State = Square;
  using Child = search::Child<State, Length>;
  static constexpr bool kHasDeadEnds = false;

  Space(Query query, bool bounded) : query_(std::move(query)), map_(*query_.map), bounded_(bounded) {}

  static double costs_per_unit() { return kStraight; }
  Child root();

  bool enter(State state, Length g) {
    current_ = state;
    g_ = g;
    least_.prefetch(map_.index(state), 2 * static_cast<size_t>(map_.width));
    const uint64_t way_back = least_.way_back(map_.index(state), g);
    moves_ = map_.moves(state) & ~(1U << way_back % 32);
    return way_back < LeastCosts::kWays;
  }

  [[gnu::always_inline]] void expand(Length /*limit*/, std::vector<Child>& children) {
    for (unsigned moves = moves_; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      const Square to = current_.after_legal(move);
      const Length g = g_ + length_of(move);
      if (least_.improve(map_.index(to), g, opposite_of(move)))
        search::add_child(children, to, g, bound(to), to == query_.goal);
    }
  }

  static std::string plan(std::span<const State> path);
  size_t bytes() const { return (sizeof(Length) + 3) * map_.squares(); }

  // For learning. The one piece is the walker, on the open squares as numbered row by row.
  void describe(std::span<const Child> children, PieceBatch& batch) const;
  BoardFeatures features() const;
  std::vector<Piece> pieces(State state) const { return {cells().pieces[map_.index(state)]}; }
  Length base(State state) const { return state.octile(query_.goal); }
  Space from(std::span<const Piece> pieces) const;
  // A walk in straight runs, by moves that can be undone. 0 moves is enough to cross the map many times.
  std::vector<std::vector<Piece>> scramble(int moves, Rng& rng) const;

 private:
  struct Cells {
    std::vector<Square> squares;  // by piece
    std::vector<Piece> pieces;    // by index in the map
  };
  const Cells& cells() const;

  Length bound(State state) const { return bounded_ ? base(state) : 0; }

  Query query_;
  const Map& map_;
  bool bounded_;
  LeastCosts least_;
  Square current_{};
  Length g_ = 0;
  unsigned moves_ = 0;
  mutable std::shared_ptr<const Cells> cells_;  // made when first needed
};

}  // namespace coppice::grid
