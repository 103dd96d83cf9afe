// Tiles, the cube and grids against published counts and brute force, and every domain's node counts.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <map>
#include <numbers>

#include "brute_force.h"
#include "core/shared_text.h"
#include "domains/cube/patterns.h"
#include "domains/cube/puzzle.h"
#include "domains/grid/map.h"
#include "domains/tiles/patterns.h"
#include "domains/tiles/puzzle.h"

namespace coppice {
namespace {

using search::Algorithm;
using search::Status;
using test::distances_from_goal;
using test::generated;
using test::shortest_path;

struct Case {
  std::string domain;
  std::map<std::string, std::string> options;
};

BOOST_AUTO_TEST_SUITE(domains_test)

BOOST_AUTO_TEST_CASE(tile_patterns_are_admissible_and_parity_decides_what_is_solvable) {
  for (const auto& [text, states, diameter] : {std::tuple("blank-first 0 1 2 3 4 5 6 7 8", 181'440U, 31),
                                               {"4x2 blank-first 0 1 2 3 4 5 6 7", 20'160U, 36}}) {
    const tiles::Tiles puzzle(text);
    const auto distances = distances_from_goal(puzzle, 100);
    const tiles::Patterns& patterns = tiles::Patterns::of(puzzle.frame());
    int wrong = 0;
    int gain = 0;
    int farthest = 0;
    for (const auto& state : distances) {
      const int bound = patterns.bound([&](int tile) { return state.first[tile]; });
      wrong += static_cast<int>(bound > state.second || bound < puzzle.bound(state.first));
      gain += bound - puzzle.bound(state.first);
      farthest = std::max(farthest, state.second);
    }
    BOOST_TEST((distances.size() == states && farthest == diameter && wrong == 0));
    BOOST_TEST(gain > 2 * std::ssize(distances));
  }
  std::vector<int> order{0, 1, 2, 3, 4, 5};
  int solvable = 0;
  do {
    std::string text = "2x3 blank-last";
    for (const int tile : order) text += " " + std::to_string(tile);
    const tiles::Tiles puzzle(text);
    const search::Result result = find_domain("tiles").solve(text, {}, {}, {});
    const auto distances = distances_from_goal(puzzle, 100);
    const auto known = distances.find(puzzle.start());
    solvable += known == distances.end() ? 0 : 1;
    BOOST_REQUIRE(known == distances.end() ? result.status == Status::kUnsolvable && result.expansions == 0
                                           : result.cost == known->second);
  } while (std::ranges::next_permutation(order).found);
  BOOST_TEST(solvable == 360);
  BOOST_TEST(find_domain("tiles").solve("blank-last 1 2 3 4 0 6 7 5 8", {}, {}, {}).plan == "dr");
}

BOOST_AUTO_TEST_CASE(the_cube_has_the_published_counts_and_admissible_bounds) {
  const cube::Cube puzzle("U U'");
  std::vector<int> counts(6);
  int wrong = 0;
  int exact = 0;
  for (const auto& [state, distance] : distances_from_goal(puzzle, 5)) {
    ++counts[distance];
    const int bound = cube::Patterns::get().bound(state);
    wrong +=
        static_cast<int>(bound > distance || puzzle.bound(state) > distance || !cube::is_solvable(state) ||
                         cube::Cube::unpack(cube::Cube::pack(state)) != state);
    exact += static_cast<int>(bound == distance);
  }
  BOOST_TEST((counts == std::vector{1, 12, 114, 1068, 10'011, 93'840}));
  BOOST_TEST((wrong == 0 && exact > 100'000));
}

BOOST_AUTO_TEST_CASE(the_cubes_facelets_are_in_the_usual_order) {
  BOOST_TEST(cube::Cube("R").text() == "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB");
  BOOST_TEST(cube::Cube("F").text() == "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB");
  BOOST_TEST(cube::Cube("U").text() == "UUUUUUUUUBBBRRRRRRRRRFFFFFFDDDDDDDDDFFFLLLLLLLLLBBBBBB");
  BOOST_TEST(cube::Cube("R2 U’ F").text() == cube::Cube("RRU'F").text());
  BOOST_TEST(cube::Cube("WWWWWWWWW BBBRRRRRR RRRGGGGGG YYYYYYYYY GGGOOOOOO OOOBBBBBB").text() ==
             cube::Cube("U").text());
  const std::string flipped = "UUUUURUUURURRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
  BOOST_TEST((find_domain("cube").solve(flipped, {}, {}, {}).status == Status::kUnsolvable));
  for (const char* bad :
       {"R U x", "Rw", "R''", "R3", "UUUUUUUURURRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBF"})
    BOOST_CHECK_THROW(cube::Cube{bad}, DataError);
}

BOOST_AUTO_TEST_CASE(grids_agree_with_brute_force_with_water_and_shared_maps) {
  BOOST_TEST(grid::kDiagonal * grid::kDiagonal - 2 * grid::kStraight * grid::kStraight == 1);
  Rng rng(3);
  int unsolvable = 0;
  for (int number = 0; number < 300; ++number) {
    constexpr int kSide = 9;
    std::vector<std::string> rows(kSide, std::string(kSide, '.'));
    for (int i = 0; i < 35; ++i) rows[rng.below(kSide)][rng.below(kSide)] = i % 2 == 0 ? 'W' : '@';
    rows[0][1] = number % 2 == 0 ? 'W' : '.';
    rows[8][7] = '.';
    std::string map;
    for (const std::string& row : rows) map += row + '\n';
    const std::optional<double> optimum = shortest_path(rows, 1, 8 * kSide + 7);
    const std::string text = number % 3 == 0 ? share_text(map) + " 1 0 7 8" : "1 0 7 8\n" + map;
    const search::Result result = find_domain("grid").solve(text, {}, {.weight = 1.0 + number % 4}, {});
    BOOST_REQUIRE((result.status == (optimum ? Status::kOptimal : Status::kUnsolvable)));
    BOOST_REQUIRE(std::abs(result.cost.value_or(0) - optimum.value_or(0)) < 1e-12);
    unsolvable += optimum ? 0 : 1;
  }
  BOOST_TEST((unsolvable > 20 && unsolvable < 200));
}

// A change that is only for speed leaves these as they are.
BOOST_AUTO_TEST_CASE(the_signature_of_node_counts) {
  const std::vector<std::pair<Case, uint64_t>> signatures{
      {{"sokoban", {{"size", "14"}, {"boxes", "8"}}}, 604'462},
      {{"maze", {{"size", "101"}}}, 80'955},
      {{"tsp", {{"size", "50"}}}, 1'610},
      {{"tiles", {{"size", "4"}}}, 376'575},
      {{"tiles", {{"size", "9x8"}, {"scramble", "60"}}}, 548'569},
      {{"grid", {{"size", "128"}}}, 62'116},
      {{"cube", {{"scramble", "11"}}}, 49'156}};
  for (const auto& [each, signature] : signatures) {
    uint64_t nodes = 0;
    for (int number = 0; number < 10; ++number) {
      const search::Settings settings{.weight = number < 2 ? 1.0 : 2.0,
                                      .limits = {.expansions = 20'000},
                                      .algorithm = static_cast<Algorithm>(std::max(number / 2 - 1, 0)),
                                      .width = 100,
                                      .scouts = number >= 2};
      const search::Result result =
          find_domain(each.domain).solve(generated(each.domain, each.options, number), {}, settings, {});
      nodes += result.expansions + result.generated;
    }
    BOOST_TEST(nodes == signature, each.domain << " has the signature " << nodes);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
