#include "domains/grid/space.h"

#include <limits>

namespace coppice::grid {
namespace {

constexpr Length kAboveAnyPath = Length{kMaxSide} * kMaxSide * kDiagonal * LeastCosts::kWays;

float in_squares(Length length) { return static_cast<float>(length) / static_cast<float>(kStraight); }

int move_between(Square from, Square to) {
  int move = 0;
  while (from.after(move) != to) ++move;
  return move;
}

}  // namespace

std::vector<LeastCosts::Array>& LeastCosts::spares() {
  thread_local std::vector<Array> arrays;
  return arrays;
}

LeastCosts::LeastCosts(size_t squares) {
  constexpr size_t kNotWorthFreeing = 1 << 16;
  if (!spares().empty()) {
    array_ = std::move(spares().back());
    spares().pop_back();
  }
  if (array_.values.capacity() > 2 * squares + kNotWorthFreeing) array_ = {};
  if (array_.values.size() < squares || array_.offset < kAboveAnyPath) {
    array_.offset = std::numeric_limits<Length>::max();
    array_.values.assign(squares, array_.offset);
  }
  array_.offset -= kAboveAnyPath;
}

LeastCosts::~LeastCosts() {
  if (!array_.values.empty()) spares().push_back(std::move(array_));
}

Space::Child Space::root() {
  least_ = LeastCosts(map_.squares());
  least_.improve(map_.index(query_.start), 0, kMoves);
  return {query_.start, 0, bound(query_.start), query_.start == query_.goal};
}

std::string Space::plan(std::span<const State> path) {
  std::string letters;
  for (size_t i = 1; i < path.size(); ++i) letters += kMoveLetters[move_between(path[i - 1], path[i])];
  return letters;
}

const Space::Cells& Space::cells() const {
  if (cells_) return *cells_;
  Cells made{{}, std::vector<Piece>(map_.squares())};
  for (Square at{0, 0}; at.y < map_.height; ++at.y) {
    for (at.x = 0; at.x < map_.width; ++at.x) {
      made.pieces[map_.index(at)] = static_cast<Piece>(made.squares.size());
      if (map_.mark(at.x, at.y) != Map::kBlocked) made.squares.push_back(at);
    }
  }
  return *(cells_ = std::make_shared<const Cells>(std::move(made)));
}

void Space::describe(std::span<const Child> children, PieceBatch& batch) const {
  const Piece from = cells().pieces[map_.index(current_)];
  batch.parent.assign(1, from);
  batch.children.clear();
  for (const Child& next : children)
    batch.children.push_back(
        {{from, from}, {cells().pieces[map_.index(next.state)], from}, in_squares(base(next.state))});
}

// Nothing here comes from searching the map. The last plane is what a cell's best move loses against the
// bound.
BoardFeatures Space::features() const {
  std::vector<BoardFeatures::Place> places;
  places.reserve(cells().squares.size());
  for (const Square square : cells().squares) places.push_back({square.x, square.y});
  BoardFeatures board = BoardFeatures::at(std::move(places));
  board.channels = 6;
  board.one_hot_channels = 3;
  board.piece_kinds = 1;
  board.goals = pieces(query_.goal);
  for (const Square square : cells().squares) {
    Length loss = 2 * kDiagonal;
    for (unsigned moves = map_.moves(square); moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      loss = std::min(loss, length_of(move) + base(square.after(move)) - base(square));
    }
    board.planes.insert(
        board.planes.end(),
        {1, square == query_.goal ? 1.0F : 0, map_.mark(square.x, square.y) == Map::kWater ? 1.0F : 0,
         in_squares(base(square)) / 32, static_cast<float>(std::popcount(map_.moves(square))) / kMoves,
         in_squares(loss)});
  }
  return board;
}

Space Space::from(std::span<const Piece> pieces) const {
  Space space(query_, bounded_);
  space.query_.start = cells().squares[pieces[0]];
  space.cells_ = cells_;
  return space;
}

std::vector<std::vector<Piece>> Space::scramble(int moves, Rng& rng) const {
  std::vector<std::vector<Piece>> states{pieces(query_.goal)};
  Square at = query_.goal;
  int move = 0;
  for (int tries = moves > 0 ? moves : 16 * (map_.width + map_.height); tries > 0; --tries) {
    const Square to = at.after(move);
    const bool can_go = (map_.moves(at) >> move & 1) != 0 && (map_.moves(to) >> opposite_of(move) & 1) != 0;
    if (can_go) states.push_back(pieces(at = to));
    if (!can_go || rng.below(8) == 0) move = static_cast<int>(rng.below(kMoves));
  }
  return states;
}

}  // namespace coppice::grid
