#include <boost/test/unit_test.hpp>

#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"
#include "levels.h"
#include "nn/incremental_guide.h"
#include "training/heuristic_losses.h"
#include "training/networks.h"

namespace coppice::training {
namespace {

struct Fixture {
  Fixture() {
    Rng rng(1);
    text = sokoban::generate(9, 11, 4, rng).text();
    model = incremental_model("sokoban", sokoban::domain().features(text), {.embedding = 48});
    test::randomise<nn::IncrementalNet>(model, 0.03F);
    model.weights.back().values[0] = 3;  // the output's bias, which keeps corrections above their floor
  }

  nn::IncrementalNet<nn::CpuOps> vector_net() const {
    nn::CpuOps::Parameters parameters(model);
    return {model, parameters};
  }

  std::vector<float> torch_corrections(const BoardBatch& batch) const {
    nn::TorchOps ops(at::kCPU);
    nn::TorchOps::Parameters parameters(model, at::kCPU, Rng(0));
    return nn::to_floats(corrections(ops, nn::IncrementalNet<nn::TorchOps>(model, parameters), batch));
  }

  std::string text;
  nn::Model model;
};

// Passes a search's questions to a guide, and writes down each whole state with the answer.
class Recorder : public Guide {
 public:
  Recorder(nn::IncrementalGuide guide, Example& states) : guide_(std::move(guide)), states_(states) {}

  void estimate(const PieceBatch& batch, std::span<float> costs_to_go) override {
    guide_.estimate(batch, costs_to_go);
    for (size_t i = 0; i < batch.children.size(); ++i) {
      const PieceBatch::Child& child = batch.children[i];
      std::vector<Piece> pieces = batch.parent;
      for (const int move : {0, 1}) std::ranges::replace(pieces, child.from[move], child.to[move]);
      states_.pieces.insert(states_.pieces.end(), pieces.begin(), pieces.end());
      states_.states.push_back({child.base, costs_to_go[i], true});
    }
  }

 private:
  nn::IncrementalGuide guide_;
  Example& states_;
};

BOOST_FIXTURE_TEST_SUITE(heuristic_test, Fixture)

BOOST_AUTO_TEST_CASE(incremental_vector_code_matches_full_sums_in_libtorch) {
  const auto net = vector_net();
  for (const char* successors : {"pushes", "steps"}) {
    Example seen{sokoban::domain().features(text), {}, {}};
    sokoban::domain().solve(text, {"", successors}, {.limits = {.expansions = 200}},
                            [&](const BoardFeatures& board) {
                              return std::make_unique<Recorder>(nn::IncrementalGuide(net, board), seen);
                            });
    BOOST_REQUIRE(seen.states.size() > 100U);
    BoardBatch batch;
    batch.add_board(sokoban::domain().features("#####\n#@$.#\n#####"), 0);  // must not leak into the next
    batch.add_board(seen.board, 0);
    for (size_t i = 0; i < seen.states.size(); ++i) batch.add_state(seen, i);
    const std::vector<float> expected = torch_corrections(batch);
    BOOST_TEST(std::ranges::max(expected) - std::ranges::min(expected) > 0.5F);
    for (size_t i = 0; i < expected.size(); ++i) BOOST_TEST(std::abs(batch.targets[i] - expected[i]) < 1e-3F);
  }
}

BOOST_AUTO_TEST_CASE(a_symmetry_is_the_mirrored_level) {
  const sokoban::Level level = sokoban::Level::parse(text);
  sokoban::Level mirrored = level;
  for (auto row = mirrored.squares.begin(); row != mirrored.squares.end(); row += level.width)
    std::reverse(row, row + level.width);
  mirrored.player += level.width - 1 - 2 * (level.player % level.width);
  const auto root_correction = [&](const sokoban::Level& shown, int symmetry) {
    Rng rng(0);
    const auto root = sokoban::domain().label(shown.text(), {.detours = 0}, rng).nodes.at(0);
    const Example example{sokoban::domain().features(shown.text()), {{0, 0, true}}, root.pieces};
    BoardBatch batch;
    batch.add_board(example.board, symmetry);
    batch.add_state(example, 0);
    return torch_corrections(batch)[0];
  };
  BOOST_TEST(std::abs(root_correction(level, 2) - root_correction(mirrored, 0)) < 1e-3F);
  BOOST_TEST(std::abs(root_correction(level, 0) - root_correction(mirrored, 0)) > 1e-2F);
}

BOOST_AUTO_TEST_CASE(an_untrained_guide_still_proves_the_optimum) {
  const auto net = vector_net();
  Rng rng(2);
  for (int i = 0; i < 60; ++i) {
    const sokoban::Level level = test::random_level(7, 7, 1 + i % 3, rng);
    const search::Result result = sokoban::domain().solve(
        level.text(), {}, {.weight = 2},
        [&](const BoardFeatures& board) { return std::make_unique<nn::IncrementalGuide>(net, board); });
    BOOST_TEST((result.cost == test::fewest_moves(level) && result.cost == result.lower_bound));
  }
}

BOOST_AUTO_TEST_CASE(the_loss_by_hand) {
  const auto column = [](std::vector<float> values) { return nn::TorchOps(at::kCPU).copy(values, 1); };
  // Over and under an exact label, then over and under a lower bound.
  const at::Tensor loss = l2_loss(column({7, 2, 9, 1}), column({5, 5, 5, 5}), column({1, 1, 0, 0}), 10);
  BOOST_TEST(loss.item<float>() == 10.0F * 4 + 9 + 0 + 16);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::training
