#include <boost/test/unit_test.hpp>
#include <deque>
#include <map>

#include "domains/sokoban/rules.h"
#include "levels.h"
#include "planning/actions.h"

namespace coppice::sokoban {
namespace {

// Breadth-first search in which steps are free and pushes cost 1.
int32_t fewest_pushes(const Level& start) {
  std::map<std::string, int> done;
  for (std::deque<std::pair<Level, int>> queue{{start, 0}}; !queue.empty();) {
    const auto [level, pushes] = queue.front();
    queue.pop_front();
    if (level.boxes_off_goals() == 0) return pushes;
    if (!done.emplace(level.text(), pushes).second) continue;
    for (int direction = 0; direction < kDirections; ++direction) {
      Level next = level;
      const bool pushed = next.move(direction) == Level::Move::kPush;
      queue.emplace(pushed ? queue.end() : queue.begin(), next, pushes + (pushed ? 1 : 0));
    }
  }
  return Board::kFar;
}

std::vector<float> seen(Rules& rules, const Rules::State& state) {
  std::vector<float> observation(Observer::kSize);
  Rng rng(0);
  rules.observe(state, rng, observation);
  return observation;
}

BOOST_AUTO_TEST_SUITE(sokoban_observer_test)

BOOST_AUTO_TEST_CASE(a_lone_box_takes_the_pushes_that_search_finds) {
  Rng rng(1);
  int hindered = 0;
  for (int i = 0; i < 300; ++i) {
    Level level = test::random_level(7, 6, 1, rng);
    const Board board(level);
    const LoneBox lone_box(board);
    const Cell box = board.start_boxes[0];
    const std::vector<int> squares = level.interior();
    for (int side = 0; side < kDirections; ++side) {
      if (board.next[box][side] == board.cells) continue;
      level.player = squares[board.next[box][side]];
      BOOST_REQUIRE_EQUAL(lone_box.pushes_from(box, side)[0], fewest_pushes(level));
      hindered += lone_box.pushes_from(box, side)[0] > board.pushes_from(box)[0] ? 1 : 0;
    }
  }
  BOOST_TEST(hindered > 0);
}

BOOST_AUTO_TEST_CASE(observations_depend_only_on_the_state_and_lost_means_lost) {
  Rng rng(2);
  int lost = 0;
  for (int i = 0; i < 60; ++i) {
    const std::string text = test::random_level(7, 6, 2, rng).text();
    Rules used(text);
    Rules::State state = used.start();
    for (int step = 0; step < 12 && Rules::legal_actions(state) != 0; ++step) {
      Rules::step(state, planning::draw_action(Rules::legal_actions(state), rng));
      Rules fresh(text);
      const std::vector<float> observation = seen(used, state);
      BOOST_REQUIRE(observation == seen(fresh, state));
      if (observation[Observer::kSize - Observer::kSummaryValues] == 0) continue;
      BOOST_REQUIRE(!test::fewest_moves(state.level));
      ++lost;
      break;
    }
  }
  BOOST_TEST(lost > 10);
}

BOOST_AUTO_TEST_CASE(walled_off_goals_and_crowds_can_be_seen) {
  const auto is_lost = [](const std::string& text) {
    Rules rules(text);
    return seen(rules, rules.start())[Observer::kSize - Observer::kSummaryValues] > 0;
  };
  BOOST_TEST(is_lost("#######\n#@$ #.#\n#######"));
  BOOST_TEST(is_lost("#########\n#@$ $.#.#\n#########"));
  std::string crowd = "#######\n#@    #\n";
  for (int row = 0; row < 40; ++row) crowd += "# $ . #\n";
  BOOST_TEST(!is_lost(crowd + "#######"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::sokoban
