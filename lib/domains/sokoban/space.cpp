#include "domains/sokoban/space.h"

#include <algorithm>

#include "domains/sokoban/potentials.h"

namespace coppice::sokoban {

Space::Tables::Tables(const Level& level, const search::Limits& limits, const Stopwatch& clock,
                      const BoundChooser& learned)
    : board(level),
      groups(limits, clock,
             learned ? std::optional(partition_from(board, learned(potential_features(board))))
                     : std::nullopt) {}

Space::Space(const Level& level, Bound bound, Successors successors, const search::Limits& limits,
             const Stopwatch& clock, const BoundChooser& learned)
    : Space(std::make_shared<Tables>(level, limits, clock, learned), bound, successors, {}, 0) {
  start_boxes_ = board_.start_boxes;
  start_player_ = board_.start_player;
}

Space::Space(std::shared_ptr<Tables> tables, Bound bound, Successors successors, std::vector<Cell> boxes,
             Cell player)
    : tables_(std::move(tables)),
      board_(tables_->board),
      bound_(bound),
      successors_(successors),
      start_boxes_(std::move(boxes)),
      start_player_(player),
      matching_(board_),
      walker_(board_),
      layouts_(board_.goals.size(), successors == Successors::kPushes ? kDirections * board_.goals.size()
                                                                      : static_cast<size_t>(board_.cells)),
      boxes_(board_.goals.size()),
      child_cells_(board_.goals.size()),
      obstacles_(board_),
      pushes_(kDirections * board_.goals.size() + 1),
      approaches_(pushes_.size()) {}

void Space::build_all_tables() {
  if (bound_ == Bound::kGroups) tables_->groups.grow_fully(board_);
}

Space::Child Space::root() {
  // The counts differ when an empty goal is walled off.
  if (start_boxes_.size() != board_.goals.size()) return {{}, 0, search::kInfinite, false};
  const std::vector<Box> boxes = matching_.assign(start_boxes_);
  const int32_t matching = matching_.cost(boxes);
  const State state{layouts_.find_or_add(boxes).first, matching, start_player_, kNoPush, 0};
  if (matching == Board::kFar) return {state, 0, search::kInfinite, false};
  return {state, 0, bound(state), matching == 0};
}

// Gives the state's boxes in rising order, and returns where the pushed one is among them.
size_t Space::apply_push(State state, std::vector<Box>& boxes) const {
  const std::span<const Box> before = layouts_.boxes(state.layout);
  std::ranges::copy(before, boxes.begin());
  if (state.box == kNoPush) return 0;
  const Box moved{board_.next[state.player][state.direction], before[state.box].goal};
  return move_in_order(std::span(boxes), state.box, moved);
}

bool Space::enter(State state, Cost g) {
  const size_t moved = apply_push(state, boxes_);
  const auto [layout, is_new] = layouts_.find_or_add(boxes_);
  const std::span<Box> stored = layouts_.boxes(layout);
  if (is_new && matching_.cost(stored) != state.matching) matching_.repair(stored, moved);

  Cost* least_g = layouts_.least_g(layout);
  if (successors_ == Successors::kSteps) {
    if (least_g[state.player] <= g) return false;
    least_g[state.player] = g;
  } else if (state.box != kNoPush && least_g[kDirections * moved + state.direction] <= g) {
    return false;
  }
  current_ = state;
  g_ = g;
  layout_ = layout;
  return true;
}

void Space::expand(Cost limit, std::vector<Child>& children) {
  if (bound_ == Bound::kGroups) tables_->groups.count_expansion(board_);
  if (scout_ && limit < search::kInfinite) scout_.reset();
  const std::span<const Box> boxes = layouts_.boxes(layout_);
  for (const Box& box : boxes) obstacles_[box.cell] = Obstacles::kBox;

  const size_t count = successors_ == Successors::kPushes ? find_pushes(limit) : find_steps(limit, children);
  if (count > 0) matching_.evaluate(boxes, current_.matching, std::span(pushes_).first(count));
  for (size_t i = 0; i < count; ++i) {
    const auto [box, to, matching] = pushes_[i];
    const auto [direction, g] = approaches_[i];
    if (matching > Board::kFar / 2 || (bound_ != Bound::kNone && g + matching >= limit)) continue;
    const Cell from = boxes[box].cell;
    const State child{layout_, matching, from, static_cast<uint16_t>(box), direction};
    const Cost child_bound = bound(child);
    if (g + child_bound < limit && !obstacles_.freezes(from, to))
      search::add_child(children, child, g, child_bound, matching == 0);
  }
  for (const Box& box : boxes) obstacles_[box.cell] = Obstacles::kFree;
}

size_t Space::find_pushes(Cost limit) {
  const std::span<const Box> boxes = layouts_.boxes(layout_);
  // A push costs one move and saves at most one, so a longer walk cannot stay under the limit.
  const Cost slack = limit - g_ - (bound_ == Bound::kNone ? 1 : current_.matching);
  walker_.walk(boxes, current_.player, slack);
  Cost* least_g = layouts_.least_g(layout_);
  size_t count = 0;
  for (size_t box = 0; box < boxes.size(); ++box) {
    const auto beside = board_.next[boxes[box].cell];
    for (uint8_t direction = 0; direction < kDirections; ++direction, ++least_g) {
      const Cost g = g_ + walker_.steps_to(beside[direction ^ 2]);
      const Cell to = beside[direction];
      // Written without branches, which would be taken at random.
      pushes_[count] = {static_cast<int32_t>(box), to, 0};
      approaches_[count] = {direction, g + 1};
      count += static_cast<size_t>(g < *least_g) & board_.is_live[to] &
               static_cast<size_t>(obstacles_[to] == Obstacles::kFree);
      *least_g = std::min(*least_g, g);
    }
  }
  return count;
}

size_t Space::find_steps(Cost limit, std::vector<Child>& children) {
  const std::span<const Box> boxes = layouts_.boxes(layout_);
  size_t count = 0;
  for (uint8_t direction = 0; direction < kDirections; ++direction) {
    const Cell ahead = board_.next[current_.player][direction];
    const Cell beyond = board_.next[ahead][direction];
    if (obstacles_[ahead] == Obstacles::kFree && g_ + 1 < layouts_.least_g(layout_)[ahead]) {
      const State child{layout_, current_.matching, ahead, kNoPush, direction};
      const Cost child_bound = bound(child);
      if (g_ + 1 + child_bound < limit) children.push_back({child, g_ + 1, child_bound, false});
    } else if (obstacles_[ahead] == Obstacles::kBox && obstacles_[beyond] == Obstacles::kFree &&
               board_.is_live[beyond] != 0) {
      const auto box = std::ranges::lower_bound(boxes, ahead, {}, &Box::cell) - boxes.begin();
      pushes_[count] = {static_cast<int32_t>(box), beyond, 0};
      approaches_[count++] = {direction, g_ + 1};
    }
  }
  return count;
}

Space::Cost Space::bound(const State& child) {
  if (bound_ == Bound::kNone) return 0;
  if (tables_->groups.table() == nullptr) return child.matching;
  std::ranges::transform(layouts_.boxes(child.layout), child_cells_.begin(), &Box::cell);
  if (child.box != kNoPush) {
    move_in_order(std::span(child_cells_), child.box, board_.next[child.player][child.direction]);
  }
  return std::max(child.matching, tables_->groups.bound(child_cells_, child.player));
}

// After a head start for the search by moves, the two take turns. The scout's grow longer while there is no
// plan.
search::Scouting<Space::Cost> Space::scout(uint64_t most_expansions) {
  constexpr uint64_t kHeadStart = 5000;
  constexpr uint64_t kLongestTurn = 16;
  const uint64_t steps = std::min({++turns_ / kHeadStart, kLongestTurn, most_expansions});
  search::Scouting<Cost> found;
  if (steps > 0 && !scout_) scout_ = std::make_unique<Scout>(board_, start_boxes_, start_player_);
  for (uint64_t i = 0; i < steps && !found.plan; ++i) scout_->step(tables_->groups.table(), found);
  if (found.plan) scout_.reset();
  return found;
}

uint64_t Space::identity(State state) {
  apply_push(state, boxes_);
  uint64_t hash = state.player;
  for (const Box& box : boxes_) hash = mix_bits(hash << 16 ^ hash >> 48 ^ box.cell);
  return hash;
}

void Space::describe(std::span<const Child> children, PieceBatch& batch) const {
  const Piece player = player_piece(current_.player);
  batch.parent.assign(1, player);
  for (const Box& box : layouts_.boxes(layout_)) batch.parent.push_back(box_piece(box.cell));
  batch.children.clear();
  for (const Child& child : children) {
    const State& state = child.state;
    const Cell box_after = state.box == kNoPush ? state.player : board_.next[state.player][state.direction];
    batch.children.push_back({{player, box_piece(state.player)},
                              {player_piece(state.player), box_piece(box_after)},
                              static_cast<float>(state.matching)});
  }
}

std::string Space::plan(std::span<const State> path) {
  std::string letters;
  for (size_t i = 1; i < path.size(); ++i) {
    const State& state = path[i];
    const Cell stand = board_.next[state.player][state.direction ^ 2];
    letters += walker_.route(layouts_.boxes(state.layout), path[i - 1].player, stand);
    letters += (state.box == kNoPush ? kStepLetters : kPushLetters)[state.direction];
  }
  return letters;
}

size_t Space::bytes() const {
  return layouts_.bytes() + board_.pushes.size() * sizeof(int32_t) + tables_->groups.bytes() +
         (scout_ ? scout_->bytes() : 0);
}

std::vector<Piece> Space::pieces(State state) const {
  std::vector<Box> boxes(board_.goals.size());
  apply_push(state, boxes);
  std::vector<Piece> pieces{player_piece(state.player)};
  for (const Box& box : boxes) pieces.push_back(box_piece(box.cell));
  return pieces;
}

Space Space::from(std::span<const Piece> pieces) const {
  std::vector<Cell> boxes;
  for (const Piece piece : pieces.subspan(1)) boxes.push_back(cell_of(piece));
  return {tables_, bound_, successors_, std::move(boxes), cell_of(pieces[0])};
}

}  // namespace coppice::sokoban
