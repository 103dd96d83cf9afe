// The area-under-the-curve loss against a simulation of the search that it models.
#include <boost/test/unit_test.hpp>
#include <queue>

#include "domains/maze/maze.h"
#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"
#include "training/heuristic_losses.h"

namespace coppice::training {
namespace {

using search::Knowledge;
using search::LabelledTree;

LabelledTree tree_of(const std::vector<std::tuple<int, float, bool>>& nodes) {
  LabelledTree tree;
  for (const auto& [parent, g, is_goal] : nodes) {
    const auto id = static_cast<Piece>(tree.nodes.size());
    tree.nodes.push_back({parent, g, 0, 0, is_goal ? Knowledge::kExact : Knowledge::kAtLeast, {id}});
  }
  return tree;
}

// Node i has the correction h[i].
double area_of(const LabelledTree& tree, const std::vector<float>& h, double temperature) {
  const Example example{maze::domain().features("S..........G"), {{-1, 0, 0, 0, Knowledge::kOnPlan}}, {0}};
  LabelledBatch batch{
      nn::BoardInput(heuristic_model("maze", nn::HeuristicKind::kIncremental, example.board, {}))};
  Rng rng(0);
  batch.add_curve(example, tree, {}, rng);
  std::vector<float> corrections(batch.inputs.states());
  std::ranges::transform(batch.inputs.pieces.rows, corrections.begin(),
                         [&](int32_t node) { return h[node]; });
  const nn::TorchOps ops(at::kCPU);
  return area_loss(ops, ops.copy(corrections, 1), batch, temperature).exp().item<double>();
}

BOOST_AUTO_TEST_SUITE(area_test)

BOOST_AUTO_TEST_CASE(with_one_plan_it_is_the_mean_expansions_of_a_noisy_search) {
  const LabelledTree tree = tree_of({{-1, 0, false},
                                     {0, 1, false},
                                     {0, 1, false},
                                     {1, 2, false},
                                     {1, 3, false},
                                     {2, 2, false},
                                     {5, 4, false},
                                     {3, 3, false},
                                     {3, 4, false},
                                     {7, 5, false},
                                     {7, 4, true}});
  const std::vector<float> h{9, 3, 2, 4, 1, 3.5, 0, 0.5, 1, 0, 0};
  constexpr int kRuns = 40'000;
  constexpr double kTemperature = 1.5;
  Rng rng(1);
  int expansions = 0;
  for (int run = 0; run < kRuns; ++run) {
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open;
    open.emplace(0, 0);
    for (int node = -1; node != 7; ++expansions) {
      node = open.top().second;
      open.pop();
      for (int child = 1; child < 10; ++child) {
        const double noise = -kTemperature * std::log(-std::log(rng.uniform()));
        if (tree.nodes[child].parent == node) open.emplace(tree.nodes[child].g + h[child] + noise, child);
      }
    }
  }
  BOOST_TEST(area_of(tree, h, kTemperature) == 1.0 * expansions / kRuns, boost::test_tools::tolerance(0.005));
}

BOOST_AUTO_TEST_CASE(a_better_plan_counts_by_its_gap_and_without_what_the_incumbent_prunes) {
  // The first plan costs 10 and takes 2 expansions. The second costs 5, and would take 5, less the one of
  // node 4.
  const LabelledTree tree = tree_of({{-1, 0, false},
                                     {0, 1, false},
                                     {0, 1, false},
                                     {1, 10, true},
                                     {0, 11, false},
                                     {2, 2, false},
                                     {5, 5, true}});
  const double first = std::pow(std::pow(2, -4) + std::pow(5, -4), -0.25);
  BOOST_TEST(area_of(tree, {0, 0, 40, 0, 9, 0, 0}, 1) == 0.5 * first + 0.5 * 4,
             boost::test_tools::tolerance(1e-4));
}

BOOST_AUTO_TEST_CASE(a_whole_search_holds_each_improving_plan) {
  Rng rng(3);
  int with_several = 0;
  for (int i = 0; i < 40; ++i) {
    const std::string text = sokoban::generate(9, 9, 4, rng).text();
    struct Greedy : Guide {
      void add(const PieceBatch& batch) override {
        for (const auto& child : batch.children) bases.push_back(5 * child.base);
      }
      void estimate(std::span<float> costs) override {
        std::ranges::copy(std::exchange(bases, {}), costs.begin());
      }
      std::vector<float> bases;
    };
    const GuideMaker greedy = [](const BoardFeatures& /*board*/) { return std::make_unique<Greedy>(); };
    const LabelledTree tree = sokoban::domain().label(text, {.whole_search = true}, greedy, rng);
    std::vector<double> goals;
    for (const auto& node : tree.nodes) {
      if (node.knowledge == Knowledge::kExact) goals.push_back(node.g);
    }
    BOOST_TEST((std::ranges::adjacent_find(goals, std::less_equal<>()) == goals.end()));
    BOOST_TEST(goals.at(goals.size() - 1) == sokoban::domain().solve(text, {}, {}, {}).cost.value());
    with_several += goals.size() > 1 ? 1 : 0;
  }
  BOOST_TEST(with_several > 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::training
