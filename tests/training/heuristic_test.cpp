// The heuristic losses, and DAVI.
#include <boost/test/unit_test.hpp>
#include <set>

#include "domains/maze/maze.h"
#include "domains/sokoban/sokoban.h"
#include "levels.h"
#include "mazes.h"
#include "nn/guides.h"
#include "training/heuristic_losses.h"

namespace coppice::training {
namespace {

using search::Knowledge;

double softplus(double x) { return std::log1p(std::exp(x)); }

// A plan of cost 4, and a state beside each of its first two. Every base is 1, but the goal's.
struct Fixture {
  Fixture() { batch.inputs.set_board(example.board, 0); }

  at::Tensor column(const std::vector<float>& values) const { return ops.copy(values, 1); }

  nn::TorchOps ops{at::kCPU};
  Example example{maze::domain().features("S...G"),
                  {{-1, 0, 1, 4, Knowledge::kOnPlan},
                   {0, 1, 1, 3, Knowledge::kAtLeast},
                   {0, 2, 1, 2, Knowledge::kOnPlan},
                   {2, 3, 1, 1, Knowledge::kAtLeast},
                   {2, 4, 0, 0, Knowledge::kOnPlan}},
                  {0, 1, 2, 3, 4}};
  LabelledBatch batch{
      nn::BoardInput(heuristic_model("maze", nn::HeuristicKind::kIncremental, example.board, {}))};
  Rng rng{1};
};

class OneMaze : public Problems {
 public:
  OneMaze(std::string text, size_t copies) : text_(std::move(text)), copies_(copies) {}
  size_t size() const override { return copies_; }
  BoardFeatures features(size_t /*index*/) const override { return maze::domain().features(text_); }
  search::Result solve(size_t /*index*/, const search::Settings& settings,
                       const GuideMaker& guides) const override {
    return maze::domain().solve(text_, {}, settings, guides);
  }
  search::LabelledTree label(size_t /*index*/, const search::LabelSettings& settings,
                             const GuideMaker& guides, Rng& rng) const override {
    return maze::domain().label(text_, settings, guides, rng);
  }
  search::Scrambles scramble(size_t /*index*/, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    return maze::domain().scramble(text_, settings, rng);
  }
  BoundLesson lesson(size_t /*index*/, const search::Limits& limits, Rng& rng) const override {
    return maze::domain().bound_lesson(text_, limits, rng);
  }

 private:
  std::string text_;
  size_t copies_;
};

BOOST_FIXTURE_TEST_SUITE(heuristic_test, Fixture)

BOOST_AUTO_TEST_CASE(l2_by_hand) {
  // Over and under an exact label, then over and under a lower bound. Each target is 5 above its base.
  for (const bool exact : {true, true, false, false})
    batch.add_target(std::vector<Piece>{0}, 2, 7, exact, 0.25F);
  BOOST_TEST(l2_loss(column({7, 2, 9, 1}), ops.copy(batch.targets, 3).unbind(1), 10).item<float>() ==
             (10.0F * 4 + 9 + 0 + 16) / 4);
}

BOOST_AUTO_TEST_CASE(davi_targets_by_hand) {
  constexpr float kNone = Lookahead::kNoPlan;
  Lookahead& ahead = batch.lookahead;
  // A goal; a state with three moves; a stray that is worse by under the margin; two strays that are dead
  // ends; and a new state far above them. Every base is 1.
  ahead.states = {1, 1, 0, 0, 1, 1, kNone, 0, 1, 1, kNone, 1, 1, 1, kNone, 1, 1, 1, kNone, 1, 1, 1, kNone, 0};
  ahead.starts = {0, 0, 3, 4, 5, 5, 6};
  ahead.moves = {2, 1, 5, 0, 6, 1, 7, 1, 3, 1, 90, 1};
  const auto columns = davi_targets(ops, column({4, 99, -3, 2, 50, 0}), ahead);
  BOOST_TEST((nn::to_floats(columns[0] + 1) == std::vector<float>{0, 5, 9, 19, 29, 90}));
  BOOST_TEST((nn::to_floats(columns[2]) == std::vector<float>{1, 1, 1, 0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(drawing_batches_ahead_for_a_gpu_makes_the_same_updates) {
  const OneMaze one("S..#a..\n##.###.\na#...#.\n.###.#.\n.....#G\n", 4);
  const Workload work{one, one, {}, [](const std::string& /*line*/) {}};
  const Checkpoint start{heuristic_model("maze", nn::HeuristicKind::kCnn, one.features(0), {16, 1, 16})};
  const HeuristicSettings settings{.updates_per_epoch = 9, .batch = 6, .states = 16};
  for (const bool davi : {true, false}) {
    const auto run = [&](const Hardware& hardware) {
      const auto trainer =
          davi ? make_davi_trainer(start, settings, {.check_every = 2, .threshold = 1e9}, work, hardware)
               : make_bootstrap_trainer(start, settings, {}, work, hardware);
      trainer->run_epoch(2, Schedule(3, kForever, 1, 0));
      return trainer->interim().losses;
    };
    const std::vector<float> losses = run({"cpu", 1});
    BOOST_TEST(losses.size() == 9U);
    const std::vector<float> ahead = run({.device = "cpu", .threads = 3, .as_gpu = true});
    for (size_t i = 0; i < losses.size(); ++i) BOOST_TEST(std::abs(ahead.at(i) / losses[i] - 1) < 1e-3F);
  }
}

BOOST_AUTO_TEST_CASE(lstar_by_hand) {
  batch.add_ranking(example, draw_ranking(example, rng), false, rng);
  // On the plan f is 3, 6 and 4, since the goal's correction does not count. Off it f is 7 and 5.
  const at::Tensor corrections = column({2, 3, 99, 5, 1}).requires_grad_();
  const double first = (softplus(3 - 7) + softplus(3 - 5) + softplus(6 - 7) + softplus(6 - 5) +
                        softplus(4 - 7) + softplus(4 - 5)) /
                       (3 * 2);
  const double second = (softplus(6 - 3) + softplus(4 - 3) + softplus(4 - 6)) / (3 * 2);
  const at::Tensor loss = lstar_loss(ops, corrections, batch, 1);
  BOOST_TEST(loss.item<double>() == first + second, boost::test_tools::tolerance(1e-6));

  // Descent lowers the state that is out of order, and raises those off the plan.
  loss.backward();
  const std::vector<float> slopes = nn::to_floats(corrections.grad());
  BOOST_TEST((slopes[1] > 0 && slopes[2] == 0 && slopes[3] < 0 && slopes[4] < 0));
}

BOOST_AUTO_TEST_CASE(open_pairs_are_those_that_search_compares) {
  batch.add_ranking(example, draw_ranking(example, rng), true, rng);
  const double first = (softplus(6 - 7) + softplus(4 - 7) + softplus(4 - 5)) / (3 * 2);
  const double second = (softplus(6 - 3) + softplus(4 - 3) + softplus(4 - 6)) / (3 * 2);
  BOOST_TEST(lstar_loss(ops, column({2, 3, 99, 5, 1}), batch, 1).item<double>() == first + second,
             boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(lstar_on_a_large_tree_has_few_pairs_and_the_same_mean) {
  constexpr int kLength = 2000;
  example.states.resize(1);
  example.states[0].cost_to_go = kLength;
  for (int i = 1; i < kLength; ++i) {
    const auto g = static_cast<float>(i);
    example.states.push_back({2 * i - 2, g, 1, 1, Knowledge::kAtLeast});
    example.states.push_back({2 * i - 2, g, 1, kLength - g, Knowledge::kOnPlan});
  }
  example.pieces.assign(example.states.size(), 0);
  batch.add_ranking(example, draw_ranking(example, rng), false, rng);
  BOOST_TEST(batch.lower.size() <= 2 * LabelledBatch::kPairsPerState * example.states.size());
  // With h = 1, f is g + 1. The steps that softplus smooths are then up in half of the first term's pairs,
  // and in all of the second's, which has half the weight.
  const at::Tensor f = column(batch.anchors).view({-1, 2}).select(1, 0);
  const at::Tensor up =
      f.index_select(0, ops.index(batch.lower)) > f.index_select(0, ops.index(batch.higher));
  BOOST_TEST(std::abs((up * column(batch.pair_weights).view({-1})).sum().item<double>() - 1) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_detour_is_ranked_against_its_own_alternatives) {
  example.states[1] = {0, 1, 1, 6, Knowledge::kExact};
  example.states.insert(example.states.end(),
                        {{1, 7, 0, 0, Knowledge::kExact}, {1, 2, 1, 5, Knowledge::kDeadEnd}});
  using Lists = std::set<std::vector<int32_t>>;
  Lists on;
  Lists off;
  for (int i = 0; i < 20; ++i) {
    const Ranking ranking = draw_ranking(example, rng);
    on.insert(ranking.on_plan);
    off.insert(ranking.off_plan);
  }
  BOOST_TEST((on == Lists{{0, 2, 4}, {1, 5}} && off == Lists{{1, 3}, {6}}));
}

BOOST_AUTO_TEST_CASE(pulls_from_the_goal_leave_a_plan) {
  sokoban::Level level = sokoban::Level::parse("#######\n#@  . #\n# $$  #\n#  .# #\n#     #\n#######\n");
  const std::vector<int> squares = level.interior();
  const search::Scrambles scrambles = sokoban::domain().scramble(level.text(), {200}, rng);
  std::set<int> costs;
  int dead = 0;
  for (size_t i = 0; i < scrambles.states.size(); i += 1 + scrambles.states[i].successors) {
    for (const int square : squares) level.squares[square] &= ~sokoban::Level::kBox;
    level.player = squares[scrambles.pieces[3 * i] / 2];
    for (const size_t box : {1, 2})
      level.squares[squares[scrambles.pieces[3 * i + box] / 2]] |= sokoban::Level::kBox;
    const std::optional<int> cost = test::fewest_moves(level);
    BOOST_TEST((cost || scrambles.states[i].strayed));
    BOOST_TEST((cost == 0) == scrambles.states[i].is_goal);
    costs.insert(cost.value_or(0));
    dead += cost ? 0 : 1;
  }
  BOOST_TEST((costs.size() > 6U && dead < 100));
}

BOOST_AUTO_TEST_CASE(davi_converges_to_the_exact_distances) {
  const std::string text = "S..#a..\n##.###.\na#...#.\n.###.#.\n.....#G\n";
  const OneMaze one(text, 1);
  const OneMaze none(text, 0);
  const BoardFeatures board = one.features(0);
  Checkpoint checkpoint{
      heuristic_model("maze", nn::HeuristicKind::kIncremental, board, {32, 2, 32, 0, 32, 0, false})};
  std::vector<std::string> told;
  const Workload work{one, none, {}, [&](const std::string& line) { told.push_back(line); }};
  // The threshold is never reached, so only the epochs renew the target.
  const auto trainer = make_davi_trainer(
      checkpoint,
      {.updates_per_epoch = 40, .batch = 4, .states = 32, .learning_rate = 4e-3, .weight_decay = 0},
      {.most_moves = 60, .threshold = 0}, work, {"cpu"});
  constexpr int kEpochs = 60;
  Schedule schedule(kEpochs, kForever, 0, 0);
  for (int epoch = 1; !schedule.finished(); ++epoch, schedule.count_epoch()) {
    trainer->run_epoch(epoch, schedule);
    trainer->close_epoch();
  }
  trainer->save(checkpoint);
  BOOST_TEST(told.size() == 1U);

  const std::vector<int> truth = test::maze_distances(text);
  const GuideMaker guides = nn::make_guides(checkpoint.model, "cpu");
  const auto guide = guides(board);
  std::vector<float> bases;
  for (Piece cell = 0; cell < board.cells; ++cell) {
    bases.push_back(32 * board.planes[cell * board.channels + 3]);
    guide->add({{0}, {{{0, 0}, {cell, 0}, bases.back()}}});
  }
  std::vector<float> estimates(board.cells);
  guide->estimate(estimates);
  BOOST_TEST(static_cast<float>(truth[0]) > bases[0] + 5);
  for (Piece cell = 0; cell < board.cells; ++cell)
    BOOST_TEST(std::abs(estimates[cell] - static_cast<float>(truth[cell])) < 0.25F);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::training
