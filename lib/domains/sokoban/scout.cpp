#include "domains/sokoban/scout.h"

#include <map>
#include <queue>

#include "core/block_array.h"
#include "core/random.h"
#include "domains/sokoban/obstacles.h"
#include "domains/sokoban/regions.h"
#include "domains/sokoban/walker.h"
#include "search/state_table.h"

namespace coppice::sokoban {
namespace {

constexpr uint32_t kNone = ~uint32_t{0};

}  // namespace

class Scout::Side {
 public:
  // A board for pulling has the start's boxes as its goals. Without a player it starts from every region.
  Side(Board board, std::span<const Cell> boxes, std::optional<Cell> player)
      : board_(std::move(board)),
        pulls_(!player),
        matching_(board_),
        regions_(board_),
        obstacles_(board_),
        layouts_(boxes.size()),
        boxes_(matching_.assign(boxes)),
        cells_of_child_(boxes.size()) {
    std::ranges::sort(boxes_, {}, &Box::cell);
    regions_.find(boxes_);
    std::ranges::copy(boxes_, layouts_.append());
    *steps_.append() = {kNone, {}};
    for (const Cell cell : player ? std::vector{*player} : regions_.all())
      push({0, 0}, {0, 0, cell, kNoBox, 0});
  }

  // Gives the hash of the state that it expands. Its name is then that of the last.
  std::optional<uint64_t> expand_next(const GroupTable* groups, uint64_t& generated) {
    while (!cells_.empty()) {
      if (const std::optional<uint64_t> hash = enter(pop())) {
        generated += expand(groups);
        return hash;
      }
    }
    return std::nullopt;
  }

  uint32_t last() const { return steps_.size() - 1; }
  size_t waiting() const { return waiting_; }
  bool is_home() const { return matching_.cost(boxes_) == 0; }

  std::optional<uint32_t> find(uint64_t hash) {
    const search::Cost id = ids_.least_g(hash);
    return id == search::kInfinite ? std::nullopt : std::optional<uint32_t>(id);
  }

  // From that state back to the first.
  std::vector<Shift> shifts(uint32_t id) const {
    std::vector<Shift> all;
    for (; steps_[id].parent != 0; id = steps_[id].parent) all.push_back(steps_[id].shift);
    return all;
  }

  size_t bytes() const {
    return layouts_.bytes() + steps_.bytes() + ids_.bytes() + waiting_ * sizeof(Entry) * 3 / 2 +
           board_.pushes.size() * sizeof(int32_t);
  }

 private:
  static constexpr uint16_t kNoBox = kMaxBoxes;

  struct Step {
    uint32_t parent;
    Shift shift;
  };

  // A state that is made only when its turn comes.
  struct Entry {
    int32_t order;
    uint32_t parent;
    Cell player;
    uint16_t box : 14;
    uint16_t direction : 2;
    bool operator<(const Entry& other) const {
      return order != other.order ? order > other.order : parent < other.parent;
    }
  };

  using Features = std::pair<int, int>;

  void push(Features features, const Entry& entry) {
    cells_[features].push(entry);
    ++waiting_;
  }

  Entry pop() {
    auto cell = cells_.upper_bound(last_cell_);
    if (cell == cells_.end()) cell = cells_.begin();
    last_cell_ = cell->first;
    const Entry entry = cell->second.top();
    cell->second.pop();
    --waiting_;
    if (cell->second.empty()) cells_.erase(cell);
    return entry;
  }

  std::optional<uint64_t> enter(const Entry& entry) {
    std::copy_n(layouts_.row(entry.parent), boxes_.size(), boxes_.begin());
    Shift shift{};
    size_t moved = 0;
    if (entry.box != kNoBox) {
      shift = {boxes_[entry.box].cell, static_cast<uint8_t>(entry.direction)};
      moved = move_in_order(std::span(boxes_), entry.box,
                            {board_.next[shift.from][shift.direction], boxes_[entry.box].goal});
    }
    uint64_t layout = 0;
    for (const Box& box : boxes_) layout += mix_bits(box.cell + 1);
    // Most duplicates are found before the cost of finding the regions.
    if (entry.box != kNoBox && !ids_.improve(layout ^ mix_bits(uint64_t{entry.player + 1U} << 40), 0))
      return std::nullopt;
    regions_.find(boxes_);
    region_ = regions_.of(entry.player);
    const uint64_t hash = layout ^ mix_bits(uint64_t{region_ + 1U} << 20);
    if (!ids_.improve(hash, static_cast<search::Cost>(steps_.size()))) return std::nullopt;
    if (entry.box != kNoBox) matching_.repair(boxes_, moved);
    std::ranges::copy(boxes_, layouts_.append());
    *steps_.append() = {entry.parent, shift};
    moved_ = moved;
    return hash;
  }

  // Where the player ends after moving the box, or the wall if that cannot be done.
  Cell player_after(Cell box, int direction) const {
    const Cell to = board_.next[box][direction];
    const Cell needed = pulls_ ? board_.next[to][direction] : board_.next[box][direction ^ 2];
    const bool can = board_.is_live[to] != 0 && regions_.is_floor(to) && regions_.of(needed) == region_;
    return !can ? static_cast<Cell>(board_.cells) : pulls_ ? needed : box;
  }

  bool is_deadlock(size_t box, Cell to, const GroupTable* groups) {
    if (obstacles_.freezes(boxes_[box].cell, to)) return true;
    if (groups == nullptr) return false;
    std::ranges::transform(boxes_, cells_of_child_.begin(), &Box::cell);
    move_in_order(std::span(cells_of_child_), box, to);
    return groups->bound(cells_of_child_, boxes_[box].cell) == GroupTable::kDeadlock;
  }

  size_t expand(const GroupTable* groups) {
    const auto urgent = pulls_ ? std::nullopt : regions_.urgent_pushes(region_);
    moves_.clear();
    entries_.clear();
    int home = 0;
    for (const Box& box : boxes_) obstacles_[box.cell] = Obstacles::kBox;
    for (size_t box = 0; box < boxes_.size(); ++box) {
      home += board_.is_goal[boxes_[box].cell];
      for (uint8_t direction = 0; direction < kDirections; ++direction) {
        const Cell to = board_.next[boxes_[box].cell][direction];
        const Cell player = player_after(boxes_[box].cell, direction);
        if (player == board_.cells ||
            (urgent && !std::ranges::contains(*urgent, Shift{boxes_[box].cell, direction})) ||
            (!pulls_ && is_deadlock(box, to, groups)))
          continue;
        moves_.push_back({static_cast<int32_t>(box), to, 0});
        entries_.push_back({0, last(), player, static_cast<uint16_t>(box), direction});
      }
    }
    for (const Box& box : boxes_) obstacles_[box.cell] = Obstacles::kFree;
    if (moves_.empty()) return 0;
    matching_.evaluate(boxes_, matching_.cost(boxes_), moves_);
    for (size_t i = 0; i < moves_.size(); ++i) {
      if (moves_[i].matching > Board::kFar / 2) continue;
      // Going on with the same box comes first.
      entries_[i].order = 2 * moves_[i].matching + (entries_[i].box == moved_ ? 0 : 1);
      push({home, static_cast<int>(regions_.all().size())}, entries_[i]);
    }
    return moves_.size();
  }

  Board board_;
  bool pulls_;
  Matching matching_;
  Regions regions_;
  Obstacles obstacles_;

  // The states expanded, after one that only holds the first layout.
  BlockArray<Box> layouts_;
  BlockArray<Step> steps_;
  search::StateTable<uint64_t> ids_;
  std::map<Features, std::priority_queue<Entry>> cells_;
  Features last_cell_;
  size_t waiting_ = 0;

  // The last of them.
  std::vector<Box> boxes_;
  Cell region_ = 0;
  size_t moved_ = 0;

  std::vector<Matching::Push> moves_;
  std::vector<Entry> entries_;
  std::vector<Cell> cells_of_child_;
};

Scout::Scout(const Board& board, std::span<const Cell> boxes, Cell player)
    : board_(board),
      boxes_(boxes.begin(), boxes.end()),
      player_(player),
      forward_(std::make_unique<Side>(board, boxes, player)),
      backward_(std::make_unique<Side>(board.for_pulling_to(boxes), board.goals, std::nullopt)) {}

Scout::~Scout() = default;

size_t Scout::bytes() const { return forward_->bytes() + backward_->bytes(); }

void Scout::step(const GroupTable* groups, search::Scouting<search::Cost>& result) {
  // Most steps go to the side that has fewer states waiting, since it is the nearer to having tried them all.
  const bool is_forward = ++steps_ % 8 < 2 ? steps_ % 8 == 0 : forward_->waiting() <= backward_->waiting();
  const std::optional<uint64_t> hash =
      (is_forward ? forward_ : backward_)->expand_next(groups, result.generated);
  if (!hash) return;
  ++result.expansions;
  const std::optional<uint32_t> ahead = is_forward ? forward_->last() : forward_->find(*hash);
  const std::optional<uint32_t> behind = is_forward ? backward_->find(*hash) : backward_->last();
  if (!ahead || !(behind || (is_forward && forward_->is_home()))) return;

  std::vector<Shift> pushes = forward_->shifts(*ahead);
  std::ranges::reverse(pushes);
  for (const Shift pull : behind ? backward_->shifts(*behind) : std::vector<Shift>())
    pushes.push_back({board_.next[pull.from][pull.direction], static_cast<uint8_t>(pull.direction ^ 2)});

  // Two states with one hash would show here, as a push that cannot be made.
  std::vector<Box> boxes;
  boxes.reserve(boxes_.size());
  for (const Cell cell : boxes_) boxes.push_back({cell, 0});
  Walker walker(board_);
  std::string letters;
  Cell player = player_;
  for (const Shift push : pushes) {
    const Cell stand = board_.next[push.from][push.direction ^ 2];
    const Cell to = board_.next[push.from][push.direction];
    const auto box = std::ranges::find(boxes, push.from, &Box::cell);
    walker.walk(boxes, player, Walker::kUnreached);
    if (box == boxes.end() || walker.steps_to(stand) == Walker::kUnreached ||
        std::ranges::contains(boxes, to, &Box::cell))
      return;
    letters += walker.route(boxes, player, stand) + kPushLetters[push.direction];
    player = std::exchange(box->cell, to);
    // Pulls can pass through the goal again, with the player elsewhere.
    if (std::ranges::all_of(boxes, [&](const Box& each) { return board_.is_goal[each.cell] != 0; })) {
      result.plan = {static_cast<search::Cost>(letters.size()), std::move(letters)};
      return;
    }
  }
}

}  // namespace coppice::sokoban
