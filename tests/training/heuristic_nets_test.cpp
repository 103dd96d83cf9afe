// The heuristic networks, on both back ends.
#include "nn/heuristic_nets.h"

#include <torch/csrc/autograd/autograd.h>

#include <boost/test/unit_test.hpp>
#include <latch>
#include <thread>

#include "domains/maze/generator.h"
#include "domains/maze/maze.h"
#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"
#include "levels.h"
#include "mazes.h"
#include "nn/guides.h"
#include "training/heuristic.h"
#include "training/networks.h"

namespace coppice::training {
namespace {

using nn::HeuristicKind;
constexpr std::array kKinds{HeuristicKind::kIncremental, HeuristicKind::kCnn, HeuristicKind::kCoat,
                            HeuristicKind::kMlp, HeuristicKind::kRecurrent};

std::string level_text(int width, int height, int boxes) {
  Rng rng(1);
  return sokoban::generate(width, height, boxes, rng).text();
}

// The first layer of mlp is larger than one block of the product kernel.
nn::Model random_model(HeuristicKind kind, const Domain& domain, const std::string& text,
                       bool one_hot = true) {
  nn::Model model = heuristic_model(domain.name(), kind, domain.features(text),
                                    {32, 2, 144, 2, 16, kind == HeuristicKind::kMlp ? 12 : 0, one_hot});
  test::randomise<nn::HeuristicNet>(model, 0.03F);
  model.weights.back().values[0] = 8;  // the output's bias, which keeps corrections above their floor
  return model;
}

std::vector<float> torch_corrections(const nn::Model& model, const nn::BoardBatch& batch) {
  nn::TorchOps ops(at::kCPU);
  nn::TorchOps::Parameters parameters(model, at::kCPU, Rng(0));
  const nn::HeuristicNet<nn::TorchOps> net(model, parameters);
  return nn::to_floats(net.outputs(ops, batch) * net.cost_scale);
}

void add_start(nn::BoardBatch& batch, const Domain& domain, const std::string& text, int symmetry = 0) {
  Rng rng(0);
  batch.set_board(domain.features(text), symmetry);
  batch.add_state(domain.label(text, {.detours = 0}, {}, rng).nodes.at(0).pieces, 5);
}

// Of the last level's start.
float last_value(const nn::Model& model, const std::vector<std::string>& levels, int symmetry = 0) {
  nn::BoardBatch batch{nn::BoardInput(model)};
  for (const std::string& text : levels) add_start(batch, sokoban::domain(), text, symmetry);
  return torch_corrections(model, batch).back();
}

// Several states on each of several boards.
nn::BoardBatch mixed_boards(const nn::Model& model, int symmetry) {
  nn::BoardBatch batch{nn::BoardInput(model)};
  Rng rng(0);
  for (const std::string& text :
       {level_text(7, 8, 2), level_text(10, 9, 3), level_text(6 + symmetry, 6, 1)}) {
    batch.set_board(sokoban::domain().features(text), symmetry);
    const auto nodes = sokoban::domain().label(text, {.detours = 0}, {}, rng).nodes;
    for (size_t i = 0; i < std::min<size_t>(nodes.size(), 3); ++i) batch.add_state(nodes[i].pieces, 5);
  }
  return batch;
}

float relative_error(const at::Tensor& found, const at::Tensor& wanted) {
  return ((found - wanted).norm() / wanted.norm()).item<float>();
}

class SlowEvaluator : public nn::Evaluator {
 public:
  SlowEvaluator(const nn::Model& model, int& calls) : model_(model), calls_(calls) {}

  void evaluate(const nn::BoardBatch& batch, std::vector<float>& corrections) const override {
    ++calls_;
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    corrections = torch_corrections(model_, batch);
  }
  size_t full_rows() const override { return 1 << 15; }

 private:
  const nn::Model& model_;
  int& calls_;
};

// Passes a search's questions to a guide, and writes down each whole state and the answer.
class Recorder : public Guide {
 public:
  Recorder(std::unique_ptr<Guide> guide, nn::BoardBatch& states, std::vector<float>& corrections)
      : guide_(std::move(guide)), states_(states), corrections_(corrections) {}

  void add(const PieceBatch& batch) override {
    guide_->add(batch);
    for (const PieceBatch::Child& child : batch.children) {
      std::vector<Piece> pieces = batch.parent;
      for (const int move : {0, 1}) std::ranges::replace(pieces, child.from[move], child.to[move]);
      states_.add_state(pieces, child.base);
      bases_.push_back(child.base);
    }
  }

  void estimate(std::span<float> costs_to_go) override {
    guide_->estimate(costs_to_go);
    for (const float cost : costs_to_go) corrections_.push_back(cost - bases_[corrections_.size()]);
  }

 private:
  std::unique_ptr<Guide> guide_;
  nn::BoardBatch& states_;
  std::vector<float>& corrections_;
  std::vector<float> bases_;
};

void check_search_against_libtorch(HeuristicKind kind, const Domain& domain, const std::string& text,
                                   const std::string& successors) {
  const nn::Model model = random_model(kind, domain, text);
  const GuideMaker guides = nn::make_guides(model, "cpu");
  nn::BoardBatch batch{nn::BoardInput(model)};
  std::vector<float> seen;
  domain.solve(text, {"", successors}, {.batch = 3, .limits = {.expansions = 60}},
               [&](const BoardFeatures& board) {
                 batch.set_board(board, 0);
                 return std::make_unique<Recorder>(guides(board), batch, seen);
               });
  BOOST_REQUIRE(seen.size() > 15U);
  BOOST_TEST(std::ranges::max(seen) - std::ranges::min(seen) > 0.1F);
  const std::vector<float> expected = torch_corrections(model, batch);
  std::vector<float> from_module;
  nn::load_accelerator("cpu")->evaluator(model)->evaluate(batch, from_module);
  for (size_t i = 0; i < seen.size(); ++i) {
    BOOST_TEST(std::abs(seen[i] - expected[i]) < 2e-3F);
    BOOST_TEST(std::abs(seen[i] - from_module.at(i)) < 2e-3F);
  }
}

BOOST_AUTO_TEST_SUITE(heuristic_nets_test)

BOOST_AUTO_TEST_CASE(search_on_vector_code_matches_whole_states_in_libtorch) {
  for (const HeuristicKind kind : kKinds) {
    for (const char* successors : {"pushes", "steps"})
      check_search_against_libtorch(kind, sokoban::domain(), level_text(9, 11, 4), successors);
    check_search_against_libtorch(kind, maze::domain(),
                                  "S....#..a\n.###.#.#.\n.a.#...#.\n...#.###.\n...#...#G\n", "");
  }
}

BOOST_AUTO_TEST_CASE(a_padded_board_has_the_value_of_the_board_alone) {
  const std::string alone = "######\n#@$ .#\n#  # #\n######\n";
  const std::string padded = "#########\n#########\n###@$ .##\n###  # ##\n#########\n#########\n";
  for (const HeuristicKind kind : kKinds) {
    const nn::Model model = random_model(kind, sokoban::domain(), alone);
    const float value = last_value(model, {alone});
    BOOST_TEST(std::abs(value - last_value(model, {padded})) < 1e-4F);
    // Attention pads it to the size of the larger board.
    BOOST_TEST(std::abs(value - last_value(model, {level_text(12, 12, 3), alone})) < 1e-3F);
    BOOST_TEST(std::abs(value - last_value(model, {level_text(12, 12, 3)})) > 1e-2F);
  }
}

BOOST_AUTO_TEST_CASE(a_symmetry_is_the_turned_level) {
  const std::string text = "######\n#@$ .#\n#  # #\n######\n";
  for (const HeuristicKind kind : kKinds) {
    const nn::Model model = random_model(kind, sokoban::domain(), text);
    float change = 0;
    for (const auto& [symmetry, turned] : {std::pair(2, "######\n#. $@#\n# #  #\n######\n"),
                                           std::pair(5, "####\n# @#\n# $#\n## #\n# .#\n####\n")}) {
      BOOST_TEST(std::abs(last_value(model, {text}, symmetry) - last_value(model, {turned})) < 1e-3F);
      change = std::max(change, std::abs(last_value(model, {text}) - last_value(model, {turned})));
    }
    BOOST_TEST(change > 3e-3F);
  }
}

BOOST_AUTO_TEST_CASE(both_convolutions_have_the_values_and_gradients_of_plain_autograd) {
  Rng rng(1);
  const BoardFeatures board = maze::domain().features(maze::generate(25, 25, 0.3, 0, rng));
  BOOST_REQUIRE(board.cells > 200);
  const nn::TorchOps ops(at::kCPU);
  const at::Tensor neighbours = ops.index(board.neighbours);
  for (const bool relu : {false, true}) {
    const std::vector<at::Tensor> inputs{at::randn({board.cells, 21}).requires_grad_(),
                                         at::randn({189, 48}).requires_grad_(),
                                         at::randn({1, 48}).requires_grad_()};
    const at::Tensor mix = at::randn({board.cells, 48});
    const auto results = [&](const at::Tensor& y) {
      std::vector<at::Tensor> all = torch::autograd::grad({(y * y * mix).sum()}, inputs);
      all.push_back(y);
      return all;
    };
    const at::Tensor product =
        ops.apply({inputs[1], inputs[2]}, nn::TorchOps::gather(inputs[0], neighbours, 9));
    const auto plain = results(relu ? product.relu() : product);
    for (const at::Tensor& stencils : {neighbours.to(at::kInt), neighbours + 1}) {
      const auto found =
          results(nn::TorchOps::convolve({inputs[1], inputs[2]}, inputs[0], {{}, stencils}, relu));
      for (size_t i = 0; i < plain.size(); ++i) BOOST_TEST(relative_error(found[i], plain[i]) < 1e-5F);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_steps_of_a_gpu_give_the_values_and_gradients_of_the_cpu) {
  using Style = nn::TorchOps::Style;
  for (const HeuristicKind kind : kKinds) {
    for (const bool one_hot : {true, false}) {
      const nn::Model model = random_model(kind, sokoban::domain(), level_text(7, 7, 2), one_hot);
      const nn::BoardBatch batch = mixed_boards(model, 1);
      nn::TorchOps::Parameters parameters(model, at::kCPU, Rng(0));
      const nn::HeuristicNet<nn::TorchOps> net(model, parameters);
      const auto results = [&](Style style) {
        nn::TorchOps ops(at::kCPU, style);
        const at::Tensor outputs = net.outputs(ops, batch);
        std::vector<at::Tensor> parts = torch::autograd::grad({outputs.square().sum()}, parameters.tensors());
        for (at::Tensor& part : parts) part = part.flatten();
        return std::pair(outputs, at::cat(parts));
      };
      const auto [outputs, gradient] = results(Style::kKernels);
      const auto portable = results(Style::kPortable);
      const auto mixed = results(Style::kMixed);
      BOOST_TEST(relative_error(portable.first, outputs) < 1e-5F);
      BOOST_TEST(relative_error(portable.second, gradient) < 1e-4F);
      BOOST_TEST(relative_error(mixed.first, outputs) < 0.01F);
      BOOST_TEST(relative_error(mixed.second, gradient) < 0.1F);
      BOOST_TEST(relative_error(mixed.second, gradient) > 1e-4F);
    }
  }
}

BOOST_AUTO_TEST_CASE(spreading_gives_the_distances_and_their_gradient) {
  Rng rng(4);
  const std::string text = maze::generate(21, 21, 0.2, 3, rng);
  nn::BoardBatch batch{nn::BoardInput(random_model(HeuristicKind::kRecurrent, maze::domain(), text))};
  add_start(batch, maze::domain(), "S..\n.#G\n");
  const auto first = static_cast<int64_t>(batch.rows());
  add_start(batch, maze::domain(), text, 5);
  const auto rows = static_cast<int64_t>(batch.rows());
  const std::vector<float> moves = nn::to_floats(
      nn::TorchOps::spread(at::ones({rows, nn::kSpreadWidth}), batch).slice(0, first).select(1, 7));
  const std::vector<int> truth = test::maze_distances(text);
  for (size_t cell = 0; cell < moves.size(); ++cell)
    BOOST_TEST((moves[cell] == static_cast<float>(truth[cell]) || (moves[cell] == 0 && truth[cell] > rows)));

  at::manual_seed(1);
  const at::Tensor costs = (at::rand({rows, nn::kSpreadWidth}) + 0.5).requires_grad_();
  const at::Tensor mix = at::rand_like(costs);
  const at::Tensor nudge = at::rand_like(costs) * 1e-3;
  const auto total = [&](const at::Tensor& x) {
    return (nn::TorchOps::spread(x, batch) * mix).sum(at::kDouble);
  };
  const at::Tensor gradient = torch::autograd::grad({total(costs)}, {costs})[0];
  BOOST_TEST((total(costs + nudge) - total(costs)).item<double>() == (gradient * nudge).sum().item<double>(),
             boost::test_tools::tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(a_bounds_network_is_the_same_on_both_back_ends) {
  const BoardFeatures board = sokoban::domain().bound_features(level_text(9, 8, 3));
  nn::Model model = heuristic_model("sokoban", HeuristicKind::kAdmissible, board, {32, 2, 0, 0, 0, 0, false});
  test::randomise<nn::HeuristicNet>(model, 0.1F);
  nn::BoardBatch batch{nn::BoardInput(model)};
  batch.set_board(board, 0);
  batch.add_state({}, 0);
  BOOST_TEST(relative_error(nn::borrow<float>(nn::make_bound(model)(board)),
                            nn::borrow<float>(torch_corrections(model, batch))) < 1e-5F);
}

BOOST_AUTO_TEST_CASE(searches_share_the_batches_of_a_busy_device) {
  constexpr int kSearches = 6;
  for (const HeuristicKind kind : kKinds) {
    const nn::Model model = random_model(kind, sokoban::domain(), level_text(7, 7, 2));
    int calls = 0;
    const auto evaluator = nn::gathering(std::make_unique<SlowEvaluator>(model, calls));
    std::vector<std::vector<float>> found(kSearches);
    {
      std::latch ready(kSearches);
      std::vector<std::jthread> searches(kSearches);
      for (int i = 0; i < kSearches; ++i) {
        searches[i] = std::jthread([&, i] {
          const nn::BoardBatch batch = mixed_boards(model, i);
          ready.arrive_and_wait();
          evaluator->evaluate(batch, found[i]);
        });
      }
    }
    BOOST_TEST(calls < kSearches);
    for (int i = 0; i < kSearches; ++i) {
      const std::vector<float> alone = torch_corrections(model, mixed_boards(model, i));
      BOOST_TEST(relative_error(nn::borrow<float>(found[i]), nn::borrow<float>(alone)) < 1e-5F);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_untrained_guide_still_proves_the_optimum) {
  Rng rng(2);
  for (const HeuristicKind kind : kKinds) {
    const GuideMaker guides =
        nn::make_guides(random_model(kind, sokoban::domain(), level_text(7, 7, 2)), "cpu");
    for (int i = 0; i < 30; ++i) {
      const sokoban::Level level = test::random_level(7, 7, 1 + i % 3, rng);
      const search::Result result =
          sokoban::domain().solve(level.text(), {}, {.weight = 2, .batch = 1 + i % 4}, guides);
      BOOST_TEST((result.cost == test::fewest_moves(level) && result.cost == result.lower_bound));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::training
