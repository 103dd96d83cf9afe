#include "domains/sokoban/potentials.h"

#include <cmath>
#include <queue>

#include "domains/sokoban/features.h"
#include "domains/sokoban/matching.h"

namespace coppice::sokoban {
namespace {

enum Number { kSlope, kPrice, kNumbers };  // of each cell
constexpr int kWhole = GroupTable::kWholeMove;
constexpr float kMovesPerPrice = 2;

float sigmoid(float logit) { return std::isnan(logit) ? 0.5F : 1 / (1 + std::exp(-logit)); }

// The potentials, with the way down from each cell.
class Landscape {
 public:
  Landscape(const Board& board, std::span<const float> numbers)
      : board_(board),
        numbers_(numbers),
        potentials_(board.cells, Board::kFar),
        down_(board.cells, kNowhere) {
    constexpr float kLargestPrice = 100;
    std::priority_queue<std::pair<int, Cell>, std::vector<std::pair<int, Cell>>, std::greater<>> queue;
    for (const Cell goal : board.goals) {
      const float price = std::fmin(std::fmax(number(goal, kPrice), -kLargestPrice), kLargestPrice);
      queue.emplace(potentials_[goal] = in_quarters(kMovesPerPrice * price), goal);
    }
    while (!queue.empty()) {
      const auto [potential, cell] = queue.top();
      queue.pop();
      if (potential != potentials_[cell]) continue;
      rising_.push_back(cell);
      for (int direction = 0; direction < kDirections; ++direction) {
        const Cell from = board.next[cell][direction];
        if (board.next[from][direction] == board.cells) continue;
        const int through = potential + in_quarters(sigmoid(number(from, kSlope)));
        if (through >= potentials_[from]) continue;
        queue.emplace(potentials_[from] = through, from);
        down_[from] = cell;
      }
    }
  }

  // A table cannot tell a walk from a push of a box that it leaves out, so a walk costs no more than either.
  Partition partition() const {
    Partition partition{potentials_, 0, GroupTable::Costs(board_.cells)};
    for (const Cell goal : board_.goals) partition.of_goals += potentials_[goal];
    for (int cell = 0; cell < board_.cells; ++cell) {
      for (int direction = 0; direction < kDirections; ++direction) {
        const int push = std::min(kWhole - fall(cell, direction).value_or(0), GroupTable::kDearest);
        partition.costs[cell][direction] = {static_cast<uint8_t>(std::min(push, kWhole)),
                                            static_cast<uint8_t>(push)};
      }
    }
    return partition;
  }

  // How much a push from this cell lowers its box's potential, if there can be one.
  std::optional<int> fall(int cell, int direction) const {
    const Cell to = board_.next[cell][direction];
    if (board_.is_live[to] == 0 || board_.next[cell][direction ^ 2] == board_.cells) return std::nullopt;
    return potentials_[cell] - potentials_[to];
  }

  // From the gradient of the potentials to that of the numbers. Rounding is passed straight through.
  void pass_back(std::vector<float> of_potentials, std::span<float> gradient) const {
    for (size_t i = rising_.size(); i-- > 0;) {
      const size_t cell = rising_[i];
      if (down_[cell] == kNowhere) {
        gradient[cell * kNumbers + kPrice] += kMovesPerPrice * of_potentials[cell];
      } else {
        const float slope = sigmoid(number(cell, kSlope));
        gradient[cell * kNumbers + kSlope] += of_potentials[cell] * slope * (1 - slope);
        of_potentials[down_[cell]] += of_potentials[cell];
      }
    }
  }

 private:
  static constexpr int kNowhere = -1;

  static int in_quarters(float moves) { return static_cast<int>(std::lround(kWhole * moves)); }
  float number(size_t cell, Number kind) const { return numbers_[cell * kNumbers + kind]; }

  const Board& board_;
  std::span<const float> numbers_;
  std::vector<int> potentials_;
  std::vector<int> down_;
  std::vector<Cell> rising_;  // the live cells, by potential
};

// The least at which every box likes its goal in the cheapest assignment best.
std::vector<int> goal_prices(const Board& board, std::span<const Box> boxes) {
  std::vector<int> prices(board.goals.size());
  for (std::vector<int> before; before != prices;) {
    before = prices;
    for (const Box& box : boxes) {
      const int32_t* pushes = board.pushes_from(box.cell);
      for (size_t goal = 0; goal < prices.size(); ++goal)
        prices[goal] = std::max(prices[goal], prices[box.goal] + pushes[box.goal] - pushes[goal]);
    }
  }
  return prices;
}

// The mean bound. Its gradient counts each box, and takes off the falls along the hardest group's moves.
double height(const Board& board, const std::vector<std::vector<Cell>>& states, const Landscape& landscape,
              std::span<float> gradient) {
  const Partition partition = landscape.partition();
  // As on a large level, the group is no more than half of the boxes.
  constexpr int kMostCellsForPairs = 160;  // whose table has up to two million entries
  const int size =
      board.goals.size() < 4 || board.cells > kMostCellsForPairs ? 1 : GroupTable::kLargestLesson;
  const GroupTable table = *GroupTable::build(board, {size, partition.costs, true}, Stopwatch(), kForever);
  const float weight = 1 / static_cast<float>(states.size());
  std::vector<float> of_potentials(board.cells);
  double total = 0;
  for (const std::vector<Cell>& state : states) {
    const auto boxes = std::span(state).subspan(1);
    const int of_group = table.bound(boxes, state[0]);
    if (of_group == GroupTable::kDeadlock) continue;
    total += static_cast<double>(weight) * (partition.of_boxes(boxes) + of_group) / kWhole;
    for (const Cell box : boxes) of_potentials[box] += weight;
    for (const Cell goal : board.goals) of_potentials[goal] -= weight;
    for (const auto& [onto, direction, pushes] : table.hardest_path(board, boxes, state[0])) {
      const std::optional<int> fall = landscape.fall(onto, direction);
      if (!fall || kWhole - *fall > (pushes ? GroupTable::kDearest : kWhole)) continue;
      const float part = pushes || *fall > 0 ? weight : weight / 2;  // a level walk is at the kink
      of_potentials[onto] -= part;
      of_potentials[board.next[onto][direction]] += part;
    }
  }
  landscape.pass_back(std::move(of_potentials), gradient);
  return total;
}

}  // namespace

// The start, and what its cheapest assignment says of each cell.
BoardFeatures potential_features(const Board& board) {
  enum Plane { kFloor, kGoal, kLive, kBox, kPlayer, kOnAWay, kGoalPrice, kPricedPushes, kPlanes };
  constexpr int kFarthest = 16;
  BoardFeatures features = BoardFeatures::at(board.place);
  features.channels = kPlanes;
  features.piece_kinds = kNumbers;
  features.planes.resize(static_cast<size_t>(board.cells) * kPlanes);
  const auto at = [&](size_t cell, Plane plane) -> float& { return features.planes[cell * kPlanes + plane]; };
  const auto scaled = [&](int pushes) { return static_cast<float>(std::min(pushes, kFarthest)) / 4; };

  Matching matching(board);
  std::vector<Box> boxes;
  if (board.start_boxes.size() == board.goals.size()) boxes = matching.assign(board.start_boxes);
  if (matching.cost(boxes) == Board::kFar) boxes.clear();
  const std::vector<int> prices = goal_prices(board, boxes);
  at(board.start_player, kPlayer) = 1;
  for (const Box& box : boxes) {
    at(box.cell, kBox) = 1;
    at(board.goals[box.goal], kGoalPrice) = scaled(prices[box.goal]);
    const std::vector<int> steps = walking_distances(board, {box.cell});
    for (int cell = 0; cell < board.cells; ++cell) {
      if (steps[cell] + board.pushes_from(cell)[box.goal] <= board.pushes_from(box.cell)[box.goal])
        at(cell, kOnAWay) += 0.5F;
    }
  }
  for (int cell = 0; cell < board.cells; ++cell) {
    int least = board.is_live[cell] != 0 ? kFarthest : 0;
    for (size_t goal = 0; goal < prices.size(); ++goal)
      least = std::min(least, prices[goal] + board.pushes_from(cell)[goal]);
    at(cell, kFloor) = 1;
    at(cell, kGoal) = board.is_goal[cell];
    at(cell, kLive) = board.is_live[cell];
    at(cell, kPricedPushes) = scaled(least);
  }
  return features;
}

Partition partition_from(const Board& board, std::span<const float> numbers) {
  return Landscape(board, numbers).partition();
}

BoundLesson potential_lesson(Board board, std::vector<std::vector<Cell>> states) {
  BoardFeatures features = potential_features(board);
  const auto value = [board = std::move(board), states = std::move(states)](std::span<const float> numbers,
                                                                            std::span<float> gradient) {
    constexpr float kRestraint = 3e-4F;  // a slope that reached 0 or 1 would have no gradient to come back by
    double total = states.empty() ? 0 : height(board, states, Landscape(board, numbers), gradient);
    for (size_t i = 0; i < numbers.size(); ++i) {
      total -= kRestraint * numbers[i] * numbers[i] / 2;
      gradient[i] -= kRestraint * numbers[i];
    }
    return total;
  };
  return {std::move(features), value};
}

}  // namespace coppice::sokoban
