#include <boost/test/unit_test.hpp>
#include <numeric>

#include "brute_force.h"
#include "core/errors.h"
#include "domains/tsp/edge_space.h"
#include "domains/tsp/path_space.h"
#include "domains/tsp/rules.h"
#include "domains/tsp/tsp.h"
#include "domains/tsp/tsplib.h"
#include "search/best_first.h"

namespace coppice::tsp {
namespace {

using test::random_problem;
using test::shortest_tour;

// Local search finds nearly every small optimum, which would hide a bound that is too high. So these do
// without.
template <class Space>
search::Result unaided(const Problem& problem, Space space, const search::Settings& settings,
                       const Stopwatch& clock) {
  search::Result result = search::BestFirst(space, settings, nullptr, clock).run();
  result.cost = result.cost.value() / problem.ticks_per_unit();
  for (auto& point : result.trace) point.lower_bound /= problem.ticks_per_unit();
  return result;
}

BOOST_AUTO_TEST_SUITE(tsp_test)

BOOST_AUTO_TEST_CASE(search_proves_what_dynamic_programming_finds) {
  for (int number = 0; number < 400; ++number) {
    const Problem problem = random_problem(number, 2 + number % 11);
    const double optimum = shortest_tour(problem);
    std::vector<search::Result> results{domain().solve(problem.text(), {}, {.weight = 2}, {})};
    const Stopwatch clock;
    const Distances distances(problem);
    const search::Settings settings{.weight = 1.0 + number % 3};
    for (const bool bounded : {true, false})
      results.push_back(unaided(problem,
                                PathSpace(distances, std::vector<Length>(bounded ? distances.cities() : 0)),
                                settings, clock));
    // A poor tour makes for a poor ascent, and so for more branching.
    const auto poor = static_cast<Length>(optimum * problem.ticks_per_unit()) * (1 + number % 4 * 30) + 2;
    if (problem.cities() >= 4)
      results.push_back(unaided(problem, EdgeSpace(distances, poor, {}, clock), settings, clock));
    for (const search::Result& result : results) {
      BOOST_REQUIRE((result.status == search::Status::kOptimal && result.cost == optimum));
      BOOST_REQUIRE(domain().replay(problem.text(), result.plan).cost == optimum);
      for (const auto& point : result.trace) BOOST_REQUIRE(point.lower_bound <= optimum);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_search_cut_short_has_a_tour_and_a_sound_bound) {
  for (int number = 0; number < 40; ++number) {
    const Problem problem = random_problem(number, 12);
    const auto result = domain().solve(problem.text(), {.bound = "tree"}, {.limits = {.expansions = 3}}, {});
    BOOST_TEST(result.lower_bound.value() <= shortest_tour(problem));
    BOOST_TEST(domain().replay(problem.text(), result.plan).solved);
  }
}

BOOST_AUTO_TEST_CASE(mcts_with_the_whole_tree_finds_the_shortest_tour) {
  for (int number = 0; number < 24; ++number) {
    const Problem problem = random_problem(number, 6);
    const std::string text = problem.text();
    const auto episodes = domain().play(std::array{planning::EpisodeRequest{text, 0}},
                                        {.budget = {1000, 1000}, .rollout_steps = 0});
    BOOST_TEST(-episodes[0].total_reward == shortest_tour(problem), boost::test_tools::tolerance(1e-6));
  }
}

BOOST_AUTO_TEST_CASE(real_distances_keep_eight_digits_in_any_unit) {
  for (const double unit : {1e-9, 1.0, 3e8}) {
    const Problem problem(Metric::kExact, {{0, 0}, {unit, unit}});
    BOOST_TEST(problem.ticks(0, 1) / problem.ticks_per_unit() / unit == std::numbers::sqrt2,
               boost::test_tools::tolerance(1e-8));
  }
}

BOOST_AUTO_TEST_CASE(every_layout_of_a_matrix_reads_the_same) {
  const std::map<std::string, std::string> layouts{{"FULL_MATRIX", "0 1 2 3 1 0 4 5 2 4 0 6 3 5 6 0"},
                                                   {"UPPER_ROW", "1 2 3\n4 5\n6"},
                                                   {"LOWER_COL", "1 2 3 4 5 6"},
                                                   {"LOWER_ROW", "1 2 4 3 5 6"},
                                                   {"UPPER_COL", "1 2 4 3 5 6"},
                                                   {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
                                                   {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"},
                                                   {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
                                                   {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"}};
  for (const auto& [name, weights] : layouts) {
    const std::string text = fmt::format(
        "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}", name,
        weights);
    BOOST_TEST(read_tsplib(text).text() == "EXPLICIT\n1\n2 4\n3 5 6\n");
    BOOST_CHECK_THROW(read_tsplib(text + " 7"), DataError);
  }
}

BOOST_AUTO_TEST_CASE(actions_go_to_the_nearest_cities_in_order) {
  std::vector<Point> points(30);
  for (int city = 0; city < 30; ++city) points[city] = {static_cast<double>(city * 7 % 30), 0};
  const Rules rules(Problem(Metric::kRounded, points).text());
  BOOST_TEST(std::popcount(Rules::legal_actions(rules.start())) == Rules::kChoices);
  for (int action = 0; action < Rules::kChoices; ++action) {
    Rules::State state = rules.start();
    BOOST_TEST(rules.step(state, action).reward == -(action + 1));
  }
}

BOOST_AUTO_TEST_CASE(a_plan_must_visit_each_city_once) {
  const std::string square = "EUC_2D\n0 0\n0 3\n4 3\n4 0\n";
  BOOST_TEST(domain().replay(square, "1 2 3 4").cost == 14);
  BOOST_TEST(domain().replay(square, "1 3 2 4").cost == 18);
  BOOST_TEST(!domain().replay(square, "1 2 3").solved);
  for (const char* plan : {"1 2 2 4", "1 2 3 5", "0 1 2 3", "1 2 3 4 1", "1 2.5"})
    BOOST_CHECK_THROW(domain().replay(square, plan), DataError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::tsp
