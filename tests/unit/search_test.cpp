#include <boost/test/unit_test.hpp>
#include <cmath>

#include "brute_force.h"
#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"
#include "levels.h"

namespace coppice {
namespace {

using search::Result;
using search::Settings;
using search::Status;
using search::StoppedBy;

struct Case {
  std::string text;
  std::optional<int> optimum;
};

const std::vector<Case>& cases() {
  static const std::vector<Case> all = [] {
    std::vector<Case> made;
    Rng rng(1);
    for (int i = 0; i < 150; ++i) {
      const sokoban::Level level = i % 3 == 0 ? sokoban::generate(7, 7, 2 + i % 4, rng)
                                              : test::random_level(7, 6 + i % 2, 1 + i % 4, rng);
      made.push_back({level.text(), test::fewest_moves(level)});
    }
    return made;
  }();
  return all;
}

Result solve(const std::string& text, const Settings& settings, const SpaceOptions& options = {},
             const GuideMaker& guide = {}) {
  return sokoban::domain().solve(text, options, settings, guide);
}

void check_claims(const Case& level, const Result& result) {
  BOOST_TEST_INFO_SCOPE(level.text);
  if (result.status == Status::kUnsolvable) BOOST_TEST(!level.optimum.has_value());
  if (result.cost) {
    const planning::Replay replay = sokoban::domain().replay(level.text, result.plan);
    BOOST_TEST((replay.solved && replay.steps == *result.cost));
  }
  if (!level.optimum) return;
  BOOST_TEST(result.lower_bound.value() <= *level.optimum);
  for (const auto& point : result.trace) BOOST_TEST(point.lower_bound <= *level.optimum);
  if (result.status == Status::kOptimal) BOOST_TEST(result.cost.value() == *level.optimum);
}

void check_proofs(const Settings& settings, const SpaceOptions& options, const GuideMaker& guide = {}) {
  for (const Case& level : cases()) {
    const Result result = solve(level.text, settings, options, guide);
    BOOST_TEST((result.status == (level.optimum ? Status::kOptimal : Status::kUnsolvable)));
    check_claims(level, result);
  }
}

BOOST_AUTO_TEST_SUITE(search_test)

BOOST_AUTO_TEST_CASE(the_cases_include_both_outcomes) {
  const auto solvable =
      std::ranges::count_if(cases(), [](const Case& level) { return level.optimum.has_value(); });
  BOOST_TEST(solvable > 70);
  BOOST_TEST(solvable < 130);
}

BOOST_AUTO_TEST_CASE(every_variant_agrees_with_brute_force) {
  for (const char* bound : {"groups", "matching", "none"}) {
    for (const char* successors : {"pushes", "steps"}) {
      check_proofs({.weight = 1}, {bound, successors});
      check_proofs({.weight = 2}, {bound, successors});
      check_proofs({.weight = 50, .bound_share = 0}, {bound, successors});
    }
  }
}

BOOST_AUTO_TEST_CASE(bounds_hold_while_nodes_wait_for_a_batch) {
  const GuideMaker guide = [](const BoardFeatures& /*board*/) {
    return std::make_unique<test::HostileGuide>(std::vector<float>{90, 0, 40});
  };
  for (const int batch : {3, 1000}) {
    check_proofs({.batch = batch}, {}, guide);
    for (const Case& level : cases()) {
      BOOST_TEST(solve(level.text, {.first = true, .batch = batch}, {}, guide).cost.has_value() ==
                 level.optimum.has_value());
      for (const uint64_t expansions : {1, 2, 5})
        check_claims(level,
                     solve(level.text, {.batch = batch, .limits = {.expansions = expansions}}, {}, guide));
    }
  }
}

BOOST_AUTO_TEST_CASE(weighted_a_star_keeps_its_guarantee) {
  int suboptimal = 0;
  for (const Case& level : cases()) {
    const Result result = solve(level.text, {.weight = 3, .first = true});
    check_claims(level, result);
    if (!level.optimum) continue;
    BOOST_TEST(result.cost.value() <= 3 * *level.optimum);
    suboptimal += result.cost > level.optimum ? 1 : 0;
    BOOST_TEST(solve(level.text, {.weight = 1, .first = true}).cost.value() == *level.optimum);
  }
  BOOST_TEST(suboptimal > 0);
}

BOOST_AUTO_TEST_CASE(claims_hold_at_every_limit_on_expansions) {
  for (const Case& level : cases()) {
    for (const uint64_t limit : {0, 1, 3, 10, 30}) {
      const Result result = solve(level.text, {.weight = 3, .limits = {.expansions = limit}});
      BOOST_TEST(result.expansions <= limit);
      check_claims(level, result);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_gap_stops_early_and_is_met) {
  int early = 0;
  for (const Case& level : cases()) {
    const Result result = solve(level.text, {.weight = 3, .gap = 0.3});
    check_claims(level, result);
    if (result.cost) BOOST_TEST(*result.cost - result.lower_bound.value() <= 0.3 * *result.cost);
    early += result.stopped_by == StoppedBy::kGap ? 1 : 0;
  }
  BOOST_TEST(early > 0);
}

// Each width of bit mask, and the queue that replaces them.
BOOST_AUTO_TEST_CASE(larger_boards_agree_with_brute_force) {
  Rng rng(2);
  for (const auto& size :
       {std::array{10, 10}, {13, 12}, {15, 15}, {18, 18}, {19, 19}, {65, 6}, {66, 5}, {5, 80}}) {
    for (int i = 0; i < 6; ++i) {
      const sokoban::Level level = test::random_level(size[0], size[1], size[0] <= 13 && i < 3 ? 2 : 1, rng);
      const Result result = solve(level.text(), {.weight = 2});
      BOOST_TEST((result.cost == test::fewest_moves(level)));
      check_claims({level.text(), test::fewest_moves(level)}, result);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_huge_level_stops_at_its_limits) {
  Rng rng(3);
  const std::string text = sokoban::generate(64, 64, 100, rng).text();
  const Result by_memory = solve(text, {.limits = {.bytes = 8 << 20}});
  BOOST_TEST((by_memory.stopped_by == StoppedBy::kMemory));
  BOOST_TEST(by_memory.lower_bound.value() > 0);
  BOOST_TEST((solve(text, {.limits = {.seconds = 0.05}}).stopped_by == StoppedBy::kTime));
}

BOOST_AUTO_TEST_CASE(a_hundred_boxes_are_solved) {
  // A corridor with a box in each of its side pockets: push, step back, and go on two squares.
  std::vector<std::string> rows(3);
  for (int i = 0; i < 100; ++i) {
    rows[0] += "#.";
    rows[1] += "#$";
    rows[2] += i == 0 ? "#@" : "  ";
  }
  const std::string wall(201, '#');
  const std::string text = wall + '\n' + rows[0] + "#\n" + rows[1] + "#\n" + rows[2] + "#\n" + wall;
  const Result result = solve(text, {.weight = 20, .first = true});
  BOOST_TEST(result.cost.has_value());
  check_claims({text, 100 * 4 - 3}, result);
}

BOOST_AUTO_TEST_CASE(labels_agree_with_brute_force) {
  std::array<int, 4> seen{};
  for (const Case& level : std::span(cases()).first(30)) {
    Rng rng(4);
    const search::LabelledTree tree =
        sokoban::domain().label(level.text, {.detours = 4, .extra_nodes = 32}, {}, rng);
    BOOST_TEST(tree.nodes.empty() == !level.optimum);
    sokoban::Level state = sokoban::Level::parse(level.text);
    const std::vector<int> squares = state.interior();
    for (size_t i = 0; i < tree.nodes.size(); i += 3) {
      const auto& node = tree.nodes[i];
      for (const int square : squares) state.squares[square] &= ~sokoban::Level::kBox;
      for (const Piece piece : std::span(node.pieces).subspan(1))
        state.squares[squares[piece / 2]] |= sokoban::Level::kBox;
      state.player = squares[node.pieces[0] / 2];
      const std::optional<int> truth = test::fewest_moves(state);
      ++seen.at(static_cast<size_t>(node.knowledge));
      BOOST_TEST(std::max(node.base, node.cost_to_go) <= truth.value_or(search::kInfinite));
      if (node.knowledge == search::Knowledge::kAtLeast) continue;
      BOOST_TEST((truth == (node.knowledge == search::Knowledge::kDeadEnd ? std::nullopt
                                                                          : std::optional(node.cost_to_go))));
      if (node.knowledge == search::Knowledge::kOnPlan)
        BOOST_TEST(node.g + node.cost_to_go == *level.optimum);
    }
  }
  for (const int count : seen) BOOST_TEST(count > 0);
}

// The count changes only if behaviour does, so a change made for speed alone must keep it.
BOOST_AUTO_TEST_CASE(signature) {
  Rng rng(5);
  uint64_t expansions = 0;
  for (int i = 0; i < 10; ++i)
    expansions += solve(sokoban::generate(10, 10, 5, rng).text(), {.weight = 2}).expansions;
  BOOST_TEST(expansions == 5136U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
