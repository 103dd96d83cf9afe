// The search for a first plan, and its corrals, against brute force.
#include <boost/test/unit_test.hpp>

#include "domains/sokoban/regions.h"
#include "domains/sokoban/scout.h"
#include "domains/sokoban/sokoban.h"
#include "levels.h"

namespace coppice::sokoban {
namespace {

bool leaves_a_plan(Level level, const Board& board, Shift push) {
  level.player = level.interior()[board.next[push.from][push.direction ^ 2]];
  return level.move(push.direction) == Level::Move::kPush && test::fewest_moves(level);
}

BOOST_AUTO_TEST_SUITE(sokoban_scout_test)

BOOST_AUTO_TEST_CASE(it_finds_a_plan_exactly_where_there_is_one) {
  Rng rng(4);
  int solved = 0;
  for (int number = 0; number < 300; ++number) {
    const Level level = test::random_level(7 + number % 2, 7, 1 + number % 3, rng);
    const Board board(level);
    if (level.boxes_off_goals() == 0 ||
        domain().solve(level.text(), {}, {.limits = {.expansions = 0}}, {}).status ==
            search::Status::kUnsolvable)
      continue;
    Scout scout(board, board.start_boxes, board.start_player);
    search::Scouting<search::Cost> found;
    for (uint64_t steps = 0; !found.plan && steps < 8 * found.expansions + 16; ++steps)
      scout.step(nullptr, found);
    BOOST_REQUIRE(found.plan.has_value() == test::fewest_moves(level).has_value());
    if (!found.plan) continue;
    const planning::Replay replay = domain().replay(level.text(), found.plan->moves);
    BOOST_REQUIRE((replay.solved && replay.cost == found.plan->cost));
    ++solved;
  }
  BOOST_TEST(solved > 100);
}

BOOST_AUTO_TEST_CASE(an_urgent_corral_loses_no_solvable_level) {
  Rng rng(5);
  int solvable = 0;
  for (int number = 0; number < 3000; ++number) {
    const Level level = Level::parse(domain().generator({{"size", "7"}, {"boxes", "2-3"}})(rng));
    const Board board(level);
    std::vector<Box> boxes;
    boxes.reserve(board.start_boxes.size());
    for (const Cell cell : board.start_boxes) boxes.push_back({cell, 0});
    Regions regions(board);
    regions.find(boxes);
    const auto pushes = regions.urgent_pushes(regions.of(board.start_player));
    if (!pushes) continue;
    BOOST_REQUIRE(
        std::ranges::any_of(*pushes, [&](Shift push) { return leaves_a_plan(level, board, push); }));
    if (++solvable == 200) break;
  }
  BOOST_TEST(solvable == 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::sokoban
