#include "domains/maze/space.h"

#include <algorithm>

namespace coppice::maze {

Space::Tables::Tables(Grid maze)
    : grid(std::move(maze)), squares(grid.open_squares()), pieces(grid.indices()) {
  for (size_t i = 0; i < squares.size(); ++i) pieces[grid.index(squares[i])] = static_cast<Piece>(i);
}

Space::Space(Grid grid, bool bounded) : Space(std::make_shared<const Tables>(std::move(grid)), {}, bounded) {
  start_ = grid_.start;
}

Space::Space(std::shared_ptr<const Tables> tables, Square start, bool bounded)
    : tables_(std::move(tables)), grid_(tables_->grid), bounded_(bounded), start_(start) {}

Space::Child Space::root() {
  least_g_.assign(grid_.indices(), search::kInfinite);
  least_g_[grid_.index(start_)] = 0;
  return child(start_, 0);
}

bool Space::enter(State state, Cost g) {
  current_ = state;
  return g == least_g_[grid_.index(state)];
}

void Space::expand(Cost limit, std::vector<Child>& children) {
  const Cost g = least_g_[grid_.index(current_)] + 1;
  grid_.for_each_move(current_, [&](int /*move*/, Square to) {
    if (g >= least_g_[grid_.index(to)]) return;
    least_g_[grid_.index(to)] = g;
    if (const Child next = child(to, g); g + next.bound < limit) children.push_back(next);
  });
}

void Space::describe(std::span<const Child> children, PieceBatch& batch) const {
  const Piece from = piece(current_);
  batch.parent.assign(1, from);
  batch.children.clear();
  for (const Child& next : children)
    batch.children.push_back({{from, from}, {piece(next.state), from}, static_cast<float>(base(next.state))});
}

std::string Space::plan(std::span<const State> path) const {
  std::string letters(path.size() - 1, ' ');
  for (size_t i = 0; i < letters.size(); ++i) {
    grid_.for_each_move(path[i], [&](int move, Square to) {
      if (to == path[i + 1]) letters[i] = kMoveLetters[move];
    });
  }
  return letters;
}

// Nothing here comes from searching the maze. The last planes are what a cell's own moves do to the bound.
BoardFeatures Space::features() const {
  std::vector<BoardFeatures::Place> places;
  places.reserve(tables_->squares.size());
  for (const Square square : tables_->squares) places.push_back({square.x, square.y});
  BoardFeatures board = BoardFeatures::at(std::move(places));
  board.channels = 8;
  board.one_hot_channels = 3;
  board.piece_kinds = 1;
  board.goals = pieces(grid_.goal);
  const auto scaled = [](int moves) { return static_cast<float>(moves) / 32; };
  for (const Square square : tables_->squares) {
    board.twins.push_back(piece(grid_.is_teleport(square) ? grid_.twin(square) : square));
    const int bound = base(square);
    std::array<float, 3> moves{};  // that lower the bound, keep it and raise it
    grid_.for_each_move(
        square, [&](int /*move*/, Square to) { moves[1 + std::clamp(base(to) - bound, -1, 1)] += 0.5F; });
    board.planes.insert(
        board.planes.end(),
        {1, square == grid_.goal ? 1.0F : 0, grid_.is_teleport(square) ? 1.0F : 0, scaled(bound),
         scaled(square.distance_to(grid_.goal) - bound), moves[0], moves[1], moves[2]});
  }
  return board;
}

std::vector<std::vector<Piece>> Space::scramble(int moves, Rng& rng) const {
  std::vector<std::vector<Piece>> states{pieces(grid_.goal)};
  std::vector<Square> before;  // the squares with a move to `at`
  const size_t most = moves > 0 ? moves : tables_->squares.size();
  for (Square at = grid_.goal, last = at; states.size() <= most;) {
    before.clear();
    for (int direction = 0; direction < kDirections; ++direction) {
      before.push_back(at.beside(direction));
      if (grid_.is_teleport(at)) before.push_back(grid_.twin(at).beside(direction));
    }
    std::erase_if(before, [&](Square square) { return !grid_.is_open(square) || square == last; });
    if (before.empty() && at == last) break;
    last = std::exchange(at, before.empty() ? last : before[rng.below(before.size())]);
    states.push_back(pieces(at));
  }
  return states;
}

}  // namespace coppice::maze
