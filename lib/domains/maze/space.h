// A maze as a search space. A state is a square, and each move costs 1.
#pragma once

#include <memory>

#include "core/random.h"
#include "domains/maze/grid.h"
#include "search/space.h"

namespace coppice::maze {

class Space {
 public:
  using Cost = search::Cost;
  using State = Square;
  using Child = search::Child<State>;
  static constexpr bool kHasDeadEnds = false;  // every move can be undone

  Space(Grid grid, bool bounded);

  Child root();
  bool enter(State state, Cost g);
  void expand(Cost limit, std::vector<Child>& children);
  void describe(std::span<const Child> children, PieceBatch& batch) const;
  std::string plan(std::span<const State> path) const;
  size_t bytes() const { return 3 * least_g_.size() * sizeof(Cost); }

  // For learning. The one piece is the walker, on the open squares as numbered row by row.
  BoardFeatures features() const;
  std::vector<Piece> pieces(State state) const { return {piece(state)}; }
  Cost base(State state) const { return grid_.bound(state); }
  Space from(std::span<const Piece> pieces) const { return {tables_, tables_->squares[pieces[0]], bounded_}; }
  // A walk that turns back only at a dead end. 0 moves means as many as there are open squares.
  std::vector<std::vector<Piece>> scramble(int moves, Rng& rng) const;

 private:
  struct Tables {
    explicit Tables(Grid maze);

    Grid grid;
    std::vector<Square> squares;  // by piece
    std::vector<Piece> pieces;    // by index in the grid
  };

  Space(std::shared_ptr<const Tables> tables, Square start, bool bounded);
  Piece piece(State state) const { return tables_->pieces[grid_.index(state)]; }
  Child child(State state, Cost g) const {
    return {state, g, bounded_ ? base(state) : 0, state == grid_.goal};
  }

  std::shared_ptr<const Tables> tables_;
  const Grid& grid_;
  bool bounded_;
  Square start_;
  Square current_{};
  std::vector<Cost> least_g_;  // generated, by index in the grid
};

}  // namespace coppice::maze
