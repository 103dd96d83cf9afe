// Every algorithm on every domain, under each limit and with any guide, against brute force.
#include <fmt/ranges.h>

#include <boost/test/unit_test.hpp>

#include "brute_force.h"
#include "domains/cube/puzzle.h"
#include "domains/sokoban/level.h"
#include "domains/tiles/puzzle.h"
#include "levels.h"
#include "mazes.h"
#include "nn/guides.h"
#include "nn/heuristic_nets.h"
#include "training/heuristic.h"
#include "training/networks.h"

namespace coppice {
namespace {

using search::Algorithm;
using search::Status;

constexpr int kInstances = 60;  // of each domain

struct Case {
  std::string text;
  std::optional<double> optimum;
};

Case sokoban_case(int number, Rng& rng) {
  const sokoban::Level level =
      number % 2 == 0
          ? test::random_level(7, 6 + number % 3, 1 + number % 3, rng)
          : sokoban::Level::parse(test::generated("sokoban", {{"size", "7"}, {"boxes", "2-4"}}, number));
  return {level.text(), test::fewest_moves(level)};
}

// More walls leave some with no way through.
Case maze_case(int number, Rng& rng) {
  std::string text = test::generated("maze", {{"size", "9-13"}, {"teleports", "0-2"}}, number);
  for (char& square : text) square = square == '.' && rng.below(12) == 0 ? '#' : square;
  const auto before = std::count_if(text.begin(), text.begin() + static_cast<ptrdiff_t>(text.find('S')),
                                    [](char square) { return square != '#' && square != '\n'; });
  const int moves = test::maze_distances(text)[before];
  return {text, moves == test::kNoWay ? std::nullopt : std::optional<double>(moves)};
}

Case tiles_case(int number, Rng& rng) {
  std::vector<int> order{0, 1, 2, 3, 4, 5};
  rng.shuffle(order);
  const std::string text =
      number % 4 == 0
          ? test::generated("tiles", {{"size", number % 8 == 0 ? "3" : "6x3"}, {"scramble", "0-8"}}, number)
          : fmt::format("{} {}", number % 2 == 0 ? "2x3 blank-first" : "3x2 blank-last",
                        fmt::join(order, " "));
  const tiles::Tiles puzzle(text);
  const auto distances = test::distances_from_goal(puzzle, number % 4 == 0 ? 8 : 100);
  const auto known = distances.find(puzzle.start());
  return {text, known == distances.end() ? std::nullopt : std::optional<double>(known->second)};
}

Case cube_case(int number, Rng& /*rng*/) {
  static const auto distances = test::distances_from_goal(cube::Cube("U U'"), 3);
  if (number % kInstances == 0)
    return {"UUUUURUUURURRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB", std::nullopt};  // one edge is flipped
  const std::string text = test::generated("cube", {{"scramble", "0-3"}}, number);
  return {text, distances.at(cube::Cube(text).start())};
}

Case grid_case(int number, Rng& rng) {
  constexpr int kSide = 8;
  std::vector<std::string> rows(kSide, std::string(kSide, '.'));
  for (int i = 0; i < 22; ++i) rows[rng.below(kSide)][rng.below(kSide)] = i % 3 == 0 ? 'W' : '@';
  rows[0][1] = number % 2 == 0 ? 'W' : '.';
  rows[7][6] = '.';
  return {fmt::format("1 0 6 7\n{}\n", fmt::join(rows, "\n")), test::shortest_path(rows, 1, 7 * kSide + 6)};
}

Case tsp_case(int number, Rng& /*rng*/) {
  const tsp::Problem problem = test::random_problem(number, 2 + number % 7);
  return {problem.text(), test::shortest_tour(problem)};
}

const std::vector<std::vector<float>> hostile_values{
    {7}, {-5, -1e30F}, {1e30F, 3e38F, 0}, {NAN}, {NAN, 3, INFINITY, -INFINITY, 90}};

nn::Model untrained(const Domain& domain, nn::HeuristicKind kind, const BoardFeatures& board) {
  nn::Model model = training::heuristic_model(domain.name(), kind, board, {16, 1, 16, 0, 16, 0, false});
  test::randomise<nn::HeuristicNet>(model, 0.3F);
  return model;
}

// What orders a search, or chooses its bound.
struct Helper {
  GuideMaker guide;
  BoundChooser bound;
};

std::vector<Helper> helpers_for(const Domain& domain, const std::string& text) {
  std::vector<Helper> helpers(1);
  if (domain.name() != "tsp") {
    helpers.push_back(
        {nn::make_guides(untrained(domain, nn::HeuristicKind::kIncremental, domain.features(text)), "cpu")});
    for (const std::vector<float>& values : hostile_values)
      helpers.push_back({[&values](const BoardFeatures& /*board*/) {
        return std::make_unique<test::HostileGuide>(values);
      }});
  }
  if (domain.name() != "tsp" && domain.name() != "sokoban") return helpers;
  helpers.push_back(
      {{}, nn::make_bound(untrained(domain, nn::HeuristicKind::kAdmissible, domain.bound_features(text)))});
  for (const std::vector<float>& values : hostile_values) {
    helpers.push_back({{}, [&values](const BoardFeatures& board) {
                         std::vector<float> numbers(static_cast<size_t>(board.cells) * board.piece_kinds);
                         test::HostileGuide(values).estimate(numbers);
                         return numbers;
                       }});
  }
  return helpers;
}

enum class Limit { kNone, kExpansions, kTime, kMemory, kGap, kFirst };
constexpr int kLimits = 6;
constexpr int kVariants = 6;

// A*, weighted A*, and then the four algorithms.
search::Settings settings_for(int variant, Limit limit, Rng& rng) {
  search::Settings settings{.weight = variant == 0 ? 1 : std::array{1.0, 1.3, 2.0, 5.0, 50.0}[rng.below(5)],
                            .bound_share = 0.5 * static_cast<double>(rng.below(3)),
                            .first = variant == 1 || limit == Limit::kFirst,
                            .gap = limit == Limit::kGap ? rng.uniform() : 0,
                            .batch = std::array{1, 3, 1000}[rng.below(3)],
                            .algorithm = static_cast<Algorithm>(std::max(variant - 2, 0)),
                            .width = 1 + static_cast<int>(rng.below(20)),
                            .aspect = 1 + static_cast<int>(rng.below(9)),
                            .scouts = rng.below(2) == 0,
                            .puts_off_guide = rng.below(4) == 0};
  if (limit == Limit::kExpansions) settings.limits.expansions = rng.below(rng.below(60) + 1);
  if (limit == Limit::kTime) settings.limits.seconds = rng.uniform(0, 1e-4);
  if (limit == Limit::kMemory) settings.limits.bytes = uint64_t{1} << rng.below(20);
  return settings;
}

// Says what is false, if anything.
std::string_view false_claim(const Domain& domain, const Case& known, const search::Result& result) {
  // Brute force adds real lengths in another order.
  const double optimum = known.optimum.value_or(kForever) * (1 + 1e-13);
  if ((result.status == Status::kUnsolvable) == result.lower_bound.has_value())
    return "the status and the bound differ";
  if (result.lower_bound.value_or(kForever) > optimum)
    return "the lower bound is too high, or there is a plan";
  for (const auto& point : result.trace) {
    if (point.lower_bound > optimum || point.cost.value_or(kForever) < result.cost.value_or(kForever))
      return "a point of the trace is false";
  }
  if (result.cost.has_value() != (result.status == Status::kOptimal || result.status == Status::kSolved))
    return "the status and the cost differ";
  if (!result.cost) return "";
  if (result.status == Status::kOptimal && (!known.optimum || *result.cost > optimum))
    return "the plan is not optimal";
  const planning::Replay replay = domain.replay(known.text, result.plan);
  return replay.solved && replay.cost == *result.cost ? "" : "the plan does not replay";
}

struct Tally {
  int searches = 0;
  std::map<Status, int> statuses;
  std::map<search::StoppedBy, int> stops;
};

void check_case(const Domain& domain, const Case& known, const std::vector<Helper>& helpers, Rng& rng,
                Tally& tally) {
  // With a bad guide these spaces are too large to finish.
  const bool is_vast = domain.name() == "cube" || (domain.name() == "tiles" && known.text.size() > 27);
  std::vector<std::string> bounds = domain.bound_names();
  bounds.emplace_back("none");
  for (const Helper& helper : helpers) {
    for (int kind = 0; kind < kVariants * kLimits; ++kind) {
      const auto limit = static_cast<Limit>(kind % kLimits);
      search::Settings settings = settings_for(kind / kLimits, limit, rng);
      const bool may_wander = is_vast || settings.algorithm == Algorithm::kBeam;
      if (may_wander) settings.limits.expansions = std::min<uint64_t>(settings.limits.expansions, 200);
      const SpaceOptions options{helper.bound ? "" : bounds[rng.below(bounds.size())],
                                 rng.below(4) == 0 ? "steps" : "", helper.bound};
      const search::Result result = domain.solve(known.text, options, settings, helper.guide);
      std::string_view fault = false_claim(domain, known, result);
      if (limit == Limit::kNone && !settings.first && !may_wander &&
          result.stopped_by != search::StoppedBy::kProof)
        fault = "it ended without a proof";
      if (result.expansions > settings.limits.expansions) fault = "it went past its expansions";
      if (!fault.empty())
        BOOST_FAIL(domain.name() << ", search " << tally.searches << ": " << fault << '\n' << known.text);
      ++tally.searches;
      ++tally.statuses[result.status];
      ++tally.stops[result.stopped_by];
    }
  }
}

BOOST_AUTO_TEST_SUITE(claims_test)

BOOST_AUTO_TEST_CASE(a_false_claim_is_noticed) {
  const Domain& domain = find_domain("maze");
  search::Result result = domain.solve("S.G\n", {}, {}, {});
  BOOST_TEST(false_claim(domain, {"S.G\n", 2}, result).empty());
  BOOST_TEST(!false_claim(domain, {"S.G\n", 1}, result).empty());
  BOOST_TEST(!false_claim(domain, {"S.G\n", std::nullopt}, result).empty());
  BOOST_TEST(!false_claim(domain, {"S.G\n", 2}, domain.solve("S#G\n", {}, {}, {})).empty());
  result.plan = "r";
  BOOST_TEST(!false_claim(domain, {"S.G\n", 2}, result).empty());
}

BOOST_AUTO_TEST_CASE(no_search_makes_a_false_claim) {
  const std::map<std::string, Case (*)(int, Rng&)> makers{{"sokoban", sokoban_case}, {"maze", maze_case},
                                                          {"tiles", tiles_case},     {"cube", cube_case},
                                                          {"grid", grid_case},       {"tsp", tsp_case}};
  const char* seed = std::getenv("COPPICE_TEST_SEED");
  int searches = 0;
  for (const Domain* domain : all_domains()) {
    if (!domain->has_goal()) continue;
    const int first = seed == nullptr ? 0 : parse_count(seed) * kInstances;
    Rng rng(first);
    Tally tally;
    std::vector<Helper> helpers;
    for (int number = first; number < first + kInstances; ++number) {
      const Case known = makers.at(domain->name())(number, rng);
      if (helpers.empty()) helpers = helpers_for(*domain, known.text);
      check_case(*domain, known, helpers, rng, tally);
    }
    BOOST_TEST_MESSAGE(fmt::format("{}: {} searches; {} optimal, {} unsolvable", domain->name(),
                                   tally.searches, tally.statuses[Status::kOptimal],
                                   tally.statuses[Status::kUnsolvable]));
    // Each outcome and each limit came about, though a tour always has a plan.
    const bool has_all_outcomes =
        tally.statuses[Status::kOptimal] > 0 && tally.statuses[Status::kSolved] > 0 &&
        (domain->name() == "tsp" ||
         (tally.statuses[Status::kUnsolvable] > 0 && tally.statuses[Status::kUnsolved] > 0));
    BOOST_TEST((has_all_outcomes && tally.stops.size() == 7U),
               domain->name() << " had " << tally.stops.size() << " ways to stop");
    searches += tally.searches;
  }
  BOOST_TEST(searches >= 100'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
