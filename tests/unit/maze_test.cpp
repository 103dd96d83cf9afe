#include "domains/maze/maze.h"

#include <boost/test/unit_test.hpp>

#include "core/errors.h"
#include "domains/maze/generator.h"
#include "domains/maze/grid.h"
#include "mazes.h"

namespace coppice::maze {
namespace {

// Walls at random, so that some have no plan.
std::string random_maze(Rng& rng) {
  const size_t width = 3 + rng.below(10);
  std::string marks = std::string("SGaabbccdd").substr(0, 2 + 2 * rng.below(5));
  while (marks.size() < 7 * width) marks += rng.uniform() < 0.4 ? '#' : '.';
  std::vector<char> squares(marks.begin(), marks.end());
  rng.shuffle(squares);
  std::string text;
  for (size_t i = 0; i < squares.size(); ++i) (text += squares[i]) += (i + 1) % width == 0 ? "\n" : "";
  return text;
}

BOOST_AUTO_TEST_SUITE(maze_test)

BOOST_AUTO_TEST_CASE(search_and_the_bound_agree_with_brute_force) {
  Rng rng(1);
  int solvable = 0;
  int below_manhattan = 0;
  for (int i = 0; i < 400; ++i) {
    const std::string text = random_maze(rng);
    BOOST_TEST_INFO_SCOPE(text);
    const Grid grid(text);
    const std::vector<Square> squares = grid.open_squares();
    const std::vector<int> truth = test::maze_distances(text);
    for (size_t cell = 0; cell < squares.size(); ++cell) {
      BOOST_TEST(grid.bound(squares[cell]) <= truth[cell]);
      below_manhattan += truth[cell] < squares[cell].distance_to(grid.goal) ? 1 : 0;
      grid.for_each_move(squares[cell], [&](int /*move*/, Square to) {
        BOOST_TEST(grid.bound(squares[cell]) <= 1 + grid.bound(to));
      });
    }
    const int optimum = truth[std::ranges::find(squares, grid.start) - squares.begin()];
    const search::Result result = domain().solve(text, {i % 2 == 0 ? "" : "none"}, {.weight = 3}, {});
    BOOST_TEST((result.status ==
                (optimum == test::kNoWay ? search::Status::kUnsolvable : search::Status::kOptimal)));
    if (optimum == test::kNoWay) continue;
    ++solvable;
    const planning::Replay replay = domain().replay(text, result.plan);
    BOOST_TEST((replay.solved && replay.cost == optimum && result.cost == optimum));
  }
  BOOST_TEST((solvable > 100 && solvable < 350 && below_manhattan > 100));
}

BOOST_AUTO_TEST_CASE(a_teleport_may_be_taken_or_crossed) {
  BOOST_TEST(domain().solve("Sa#aG", {}, {}, {}).plan == "Rr");
  BOOST_TEST(domain().solve("SaG#a", {}, {}, {}).plan == "rr");
  BOOST_CHECK_THROW(domain().replay("S.G", "Rr"), DataError);
}

BOOST_AUTO_TEST_CASE(generated_mazes_have_their_size_and_a_plan) {
  Rng rng(2);
  for (int width = 3; width < 12; ++width) {
    for (int height = 5; height < 10; ++height) {
      const int teleports = width < 5 ? 0 : 2;
      const Grid grid(generate(width, height, 0.2, teleports, rng));
      BOOST_TEST((grid.width == width && grid.height == height));
      BOOST_TEST(std::ranges::count_if(grid.text(), [](char mark) { return mark >= 'a'; }) == 2 * teleports);
      BOOST_TEST(domain().solve(grid.text(), {}, {}, {}).cost.has_value());
    }
  }
  BOOST_CHECK_THROW(generate(5, 5, 0, 3, rng), UsageError);
}

BOOST_AUTO_TEST_CASE(without_loops_the_squares_make_a_tree) {
  for (const double loops : {0.0, 0.3}) {
    Rng rng(3);
    const Grid grid(generate(20, 13, loops, 0, rng));
    size_t moves = 0;
    for (const Square square : grid.open_squares())
      grid.for_each_move(square, [&](int /*move*/, Square /*to*/) { ++moves; });
    BOOST_TEST((moves == 2 * (grid.open_squares().size() - 1)) == (loops == 0));
  }
}

BOOST_AUTO_TEST_CASE(spellings_of_one_maze) {
  const auto read = [](std::string_view file) {
    return domain().canonical(domain().text_formats()[0].split(file).at(0).text);
  };
  for (const char* file :
       {"S#G\n...\n#.#\n", "; name\r\n  S#G  \r\n  ... \r\n  #.#", "S#G\n   \n# #\n", "S#G\n. .\n#.\n"})
    BOOST_TEST(read(file) == "S#G\n...\n#.#\n");
  BOOST_TEST(read("S#G\n # \n   \n") == "S#G\n.#.\n...\n");
  BOOST_TEST(read("; a\n   \n   \nS#G\n \n") == "...\n...\nS#G\n");
  BOOST_TEST(read(" S#\n ##\n  G") == ".S#\n.##\n..G\n");
  for (const char* file : {"S #\n#\n# G", "S.G.S", "S..", "SaG", "SaaaG", "S\tG", "S?G"})
    BOOST_CHECK_THROW(read(file), DataError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::maze
