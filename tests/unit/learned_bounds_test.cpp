// The families of bounds under any numbers at all, and the audit that checks them.
#include <boost/test/unit_test.hpp>

#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"
#include "domains/tsp/tsp.h"
#include "levels.h"
#include "search/audit.h"

namespace coppice {
namespace {

// Mild, wild, or with some that are not finite.
BoundChooser random_numbers(int seed) {
  return [=](const BoardFeatures& board) {
    Rng rng(seed);
    const std::array<float, 3> odd{NAN, INFINITY, -INFINITY};
    std::vector<float> numbers(static_cast<size_t>(board.cells) * board.piece_kinds);
    for (float& number : numbers) {
      number = static_cast<float>(rng.uniform(-1, 1) * std::array{0.3, 3.0, 1e30}[seed % 3]);
      if (seed % 2 == 0 && rng.below(10) == 0) number = odd[rng.below(odd.size())];
    }
    return numbers;
  };
}

std::string random_cities(int count, Rng& rng) {
  return tsp::domain().generator({{"size", std::to_string(count)}})(rng);
}

double first_bound(const Domain& domain, const std::string& text, const SpaceOptions& options) {
  return domain.solve(text, options, {.limits = {.expansions = 1}}, {}).lower_bound.value();
}

BOOST_AUTO_TEST_SUITE(learned_bounds_test)

BOOST_AUTO_TEST_CASE(the_audit_counts_by_hand) {
  // A line from 0 to the goal 4, and a dead end 5 beside 1. The true costs are 4, 3, 2, 1 and 0.
  const auto expand = [](const search::Pieces& state, const auto& visit) {
    if (state[0] < 4) visit({state[0] + 1}, 1);
    if (state[0] == 1) visit({5}, 1);
    return state[0] != 4;
  };
  const auto estimate = [](const search::Pieces& state) {
    return std::array{4.0, 1.0, 2.5, 1.5, 0.0, 99.0}[state[0]];
  };
  const search::Audit whole = search::audit_graph({0}, expand, estimate, 0, 6);
  BOOST_TEST((whole.is_whole && whole.states == 6 && whole.solvable_states == 5 && whole.edges == 5));
  BOOST_TEST((whole.overestimates == 2 && whole.inconsistent_edges == 2));
  const search::Audit part = search::audit_graph({0}, expand, estimate, 0, 5);
  BOOST_TEST((!part.is_whole && part.states == 5 && part.overestimates == 0 && part.inconsistent_edges == 1));
}

BOOST_AUTO_TEST_CASE(any_potentials_are_sound) {
  Rng rng(1);
  uint64_t solvable_states = 0;
  for (int i = 0; i < 48; ++i) {
    const sokoban::Level level =
        i % 4 == 0 ? test::random_level(7, 7, 3, rng) : sokoban::generate(7, 7, 2 + i % 4, rng);
    const SpaceOptions options{"", "", random_numbers(i / 4)};
    const search::Audit audit = sokoban::domain().audit(level.text(), options, {}, 1'000'000);
    BOOST_TEST((audit.is_whole && audit.overestimates == 0 && audit.inconsistent_edges == 0));
    BOOST_TEST((sokoban::domain().solve(level.text(), options, {}, {}).cost == test::fewest_moves(level)));
    solvable_states += audit.solvable_states;
  }
  BOOST_TEST(solvable_states > 10'000U);
}

BOOST_AUTO_TEST_CASE(any_penalties_are_sound) {
  Rng rng(2);
  for (int i = 0; i < 54; ++i) {
    const int cities = 2 + i % 9;
    const std::string text = random_cities(cities, rng);
    const SpaceOptions options{"", "", random_numbers(i / 9)};
    const search::Audit audit = tsp::domain().audit(text, options, {}, 1'000'000);
    BOOST_TEST(audit.states == 2U + ((cities - 1U) << (cities - 2)));
    BOOST_TEST((audit.overestimates == 0 && audit.inconsistent_edges == 0));
    BOOST_TEST(
        (tsp::domain().solve(text, options, {}, {}).cost == tsp::domain().solve(text, {}, {}, {}).cost));
  }
}

BOOST_AUTO_TEST_CASE(a_lessons_gradient_raises_the_bound_that_search_has) {
  Rng rng(3);
  for (const Domain* domain : {&sokoban::domain(), &tsp::domain()}) {
    double before = 0;
    double after = 0;
    for (int i = 0; i < 20; ++i) {
      const bool is_tsp = domain == &tsp::domain();
      const std::string text = is_tsp ? random_cities(15, rng) : sokoban::generate(9, 9, 4, rng).text();
      const BoundLesson lesson = domain->bound_lesson(text, {.expansions = 20}, rng);
      std::vector<float> numbers = random_numbers(3)(lesson.board);
      const SpaceOptions options{"", "", [&](const BoardFeatures& /*board*/) { return numbers; }};
      before += first_bound(*domain, text, options);
      for (int step = 0; step < 60; ++step) {
        std::vector<float> gradient(numbers.size());
        lesson.value(numbers, gradient);
        for (size_t at = 0; at < numbers.size(); ++at) numbers[at] += (is_tsp ? 0.5F : 5) * gradient[at];
      }
      after += first_bound(*domain, text, options);
    }
    BOOST_TEST(after > 1.03 * before);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
