#include <bit>
#include <boost/test/unit_test.hpp>

#include "domains/sokoban/generator.h"
#include "domains/sokoban/group_table.h"
#include "domains/sokoban/matching.h"
#include "levels.h"

namespace coppice::sokoban {
namespace {

// The cheapest assignment by dynamic programming over sets of goals.
int64_t cheapest_assignment(const Board& board, const std::vector<Cell>& cells) {
  std::vector<int64_t> best(size_t{1} << cells.size(), Board::kFar);
  best[0] = 0;
  for (size_t taken = 0; taken + 1 < best.size(); ++taken) {
    for (size_t goal = 0; goal < cells.size(); ++goal) {
      int64_t& next = best[taken | size_t{1} << goal];
      if ((taken >> goal & 1) == 0)
        next = std::min(next, best[taken] + board.pushes_from(cells[std::popcount(taken)])[goal]);
    }
  }
  return best.back();
}

// The level with only the chosen boxes, solved for each choice of as many goals.
int group_moves(const Level& level, const Board& board, const std::vector<Cell>& group) {
  const std::vector<int> squares = level.interior();
  int best = GroupTable::kDeadlock;
  for (unsigned goals = 0; goals < 1U << board.goals.size(); ++goals) {
    if (std::popcount(goals) != std::ssize(group)) continue;
    Level part = level;
    for (const int square : squares) part.squares[square] = 0;
    for (const Cell cell : group) part.squares[squares[cell]] = Level::kBox;
    for (size_t goal = 0; goal < board.goals.size(); ++goal) {
      if ((goals >> goal & 1) != 0) part.squares[squares[board.goals[goal]]] |= Level::kGoal;
    }
    best = std::min(best, test::fewest_moves(part).value_or(best));
  }
  return best;
}

BOOST_AUTO_TEST_SUITE(sokoban_bounds_test)

BOOST_AUTO_TEST_CASE(incremental_matching_is_the_cheapest_assignment) {
  Rng rng(1);
  int infinite = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const Board board(test::random_level(10, 10, 1 + trial % 11, rng));
    Matching matching(board);
    const std::vector<Box> boxes = matching.assign(board.start_boxes);
    const int32_t cost = matching.cost(boxes);
    BOOST_TEST(cost == cheapest_assignment(board, board.start_boxes));
    for (int32_t box = 0; cost < Board::kFar && box < std::ssize(boxes); ++box) {
      std::vector<Cell> cells = board.start_boxes;
      cells[box] = static_cast<Cell>(rng.below(board.cells));
      const int64_t expected = cheapest_assignment(board, cells);
      infinite += expected == Board::kFar ? 1 : 0;
      std::array pushes{Matching::Push{box, cells[box], 0}};
      matching.evaluate(boxes, cost, pushes);
      BOOST_TEST((pushes[0].matching > Board::kFar / 2 ? Board::kFar : pushes[0].matching) == expected);
      std::vector<Box> moved = boxes;
      moved[box].cell = cells[box];
      matching.repair(moved, box);
      BOOST_TEST(matching.cost(moved) == expected);
    }
  }
  BOOST_TEST(infinite > 0);
}

BOOST_AUTO_TEST_CASE(a_group_table_holds_the_hardest_group) {
  Rng rng(2);
  for (int trial = 0; trial < 4; ++trial) {
    const Level level = generate(7, 7, 5, rng);
    const Board board(level);
    for (int size = 1; size <= GroupTable::kLargest; ++size) {
      int hardest = 0;
      for (unsigned chosen = 0; chosen < 1U << 5; ++chosen) {
        std::vector<Cell> group;
        for (int box = 0; box < 5; ++box) {
          if ((chosen >> box & 1) != 0) group.push_back(board.start_boxes[box]);
        }
        if (std::ssize(group) == size) hardest = std::max(hardest, group_moves(level, board, group));
      }
      const auto table = GroupTable::build(board, {size}, Stopwatch(), kForever);
      BOOST_TEST(table.value().bound(board.start_boxes, board.start_player) == hardest);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::sokoban
