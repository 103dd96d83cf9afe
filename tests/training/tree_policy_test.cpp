#include <boost/test/unit_test.hpp>

#include "domains/domain.h"
#include "planning/agent.h"
#include "training/adam.h"
#include "training/advantage.h"
#include "training/episodes.h"
#include "training/networks.h"
#include "training/tree_losses.h"

namespace coppice::training {
namespace {

using planning::Tree;

at::Tensor matrix(const std::vector<float>& values, size_t columns) {
  return nn::TorchOps(at::kCPU).copy(values, columns);
}

// Sampled episodes of a random policy, played on the vector back end.
struct Played {
  Played(const std::string& name, const std::string& instance) : shape(find_domain(name).episode_shape()) {
    model = tree_policy_model(name, shape, 32, false);
    test::randomise<nn::PolicyNet>(model, 0.15F);
    const planning::Agent agent(model);
    std::vector<planning::EpisodeRequest> requests;
    for (uint64_t key = 0; key < 11; ++key) requests.push_back({instance, key});
    episodes =
        find_domain(name).play(requests, {planning::Planner::kGnn, &agent, {0, 25}, 0.3F, true, true, 8});
  }

  planning::Shape shape;
  nn::Model model;
  std::vector<planning::Episode> episodes;
};

// Equations 3 to 9 as the paper writes them, one node at a time, with LibTorch's own GRU cell.
class PlainPolicy {
 public:
  PlainPolicy(const nn::Model& model, const Tree& tree, planning::Shape shape) : tree_(tree), shape_(shape) {
    for (const auto& weights : model.weights)
      weights_[weights.name] = matrix(weights.values, weights.columns);
  }

  at::Tensor policy(int node) const {
    const at::Tensor logits = layer("f_r2.output", layer("f_r2.hidden", encoded(node)).relu())[0];
    for (const int child : children(node)) {
      logits[tree_.nodes[child].action].copy_(
          layer("f_r1.output", layer("f_r1.hidden", message(child)).relu())[0][0]);
    }
    return logits.softmax(0);
  }

  std::vector<int> children(int node) const {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(tree_.nodes); ++i) {
      if (tree_.nodes[i].parent == node) found.push_back(i);
    }
    return found;
  }

 private:
  const at::Tensor& weight(const std::string& name) const { return weights_.at("policy." + name); }
  at::Tensor layer(const std::string& name, const at::Tensor& x) const {
    return x.mm(weight(name + ".weight")) + weight(name + ".bias");
  }
  at::Tensor encoded(int node) const {
    return layer("f_e", matrix(tree_.observations, shape_.observation_size).narrow(0, node, 1)).relu();
  }

  at::Tensor message(int node) const {  // NOLINT(misc-no-recursion)
    std::vector<float> edge{tree_.nodes[node].reward, tree_.nodes[node].terminal ? 1.0F : 0.0F};
    for (int action = 0; action < shape_.actions; ++action)
      edge.push_back(action == tree_.nodes[node].action ? 1 : 0);
    const at::Tensor input = layer("f_m", at::cat({encoded(node), matrix(edge, edge.size())}, 1)).relu();
    std::vector<at::Tensor> below;
    for (const int child : children(node)) below.push_back(message(child));
    const at::Tensor embedding =
        below.empty() ? at::zeros_like(input)
                      : at::leaky_relu(layer("f_a", at::cat(below))).softmax(0).t().mm(at::cat(below));
    return at::gru_cell(input, embedding, weight("gru_input.weight").t(), weight("gru_state.weight").t(),
                        weight("gru_input.bias")[0], weight("gru_state.bias")[0]);
  }

  const Tree& tree_;
  planning::Shape shape_;
  std::map<std::string, at::Tensor> weights_;
};

const char* const kCartPole = R"({"start":[0.1,0,0.15,0.3],"noise":0.5,"max_steps":200})";

BOOST_AUTO_TEST_SUITE(tree_policy_test)

// This is also PPO's ratio before its first update.
BOOST_AUTO_TEST_CASE(path_updates_in_vector_code_match_whole_trees_in_libtorch) {
  for (const Played& played :
       {Played("cartpole", kCartPole), Played("sokoban", "######\n#@ . #\n# $  #\n#    #\n######")}) {
    std::vector<const Tree*> trees;
    std::vector<planning::Episode::Step> steps;
    for (const auto& episode : played.episodes) {
      for (size_t t = 0; t < episode.steps.size(); ++t) trees.push_back(&episode.trees[t]);
      steps.insert(steps.end(), episode.steps.begin(), episode.steps.end());
    }
    nn::TorchOps ops(at::kCPU);
    nn::TorchOps::Parameters parameters(played.model, at::kCPU, Rng(0));
    const FlatForest forest(trees, played.shape);
    std::vector<float> penalties;
    for (const Tree* tree : trees) {
      for (int action = 0; action < played.shape.actions; ++action)
        penalties.push_back((tree->legal_actions >> action & 1) != 0 ? 0 : -1e9F);
    }
    const at::Tensor logits = tree_logits(ops, {played.model, parameters}, forest);
    const std::vector<float> expected =
        nn::to_floats((logits + matrix(penalties, played.shape.actions)).log_softmax(1));
    BOOST_TEST(forest.level_sizes.size() > 5U);
    for (size_t i = 0; i < steps.size(); ++i) {
      BOOST_TEST(std::abs(expected[i * played.shape.actions + steps[i].action] - steps[i].log_probability) <
                 1e-4F);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_policy_follows_equations_3_to_9) {
  const Played played("cartpole", kCartPole);
  for (const auto& episode : played.episodes) {
    const at::Tensor policy = PlainPolicy(played.model, episode.trees[0], played.shape).policy(0);
    BOOST_TEST(std::abs(policy[episode.steps[0].action].log().item<float>() -
                        episode.steps[0].log_probability) < 1e-4F);
  }
}

BOOST_AUTO_TEST_CASE(the_last_expansion_follows_equation_10) {
  Played played("cartpole", R"({"start":[0,0,0,0],"noise":0.5,"max_steps":1})");
  for (const auto& episode : played.episodes) {
    Tree tree = episode.trees[0];
    if (tree.nodes.size() == 1 || std::ranges::any_of(tree.nodes, &Tree::Node::terminal)) continue;
    const Tree::Node added = tree.nodes.back();
    tree.nodes.pop_back();
    std::vector<float> sizes(tree.nodes.size(), 1);
    for (size_t i = sizes.size() - 1; i > 0; --i) sizes[tree.nodes[i].parent] += sizes[i];
    const PlainPolicy plain(played.model, tree, played.shape);
    for (int node = 0; node >= 0;) {
      std::vector<float> visits(2);
      std::array<int, 2> below{-1, -1};
      for (const int child : plain.children(node)) {
        visits[tree.nodes[child].action] = sizes[child];
        below.at(tree.nodes[child].action) = child;
      }
      const at::Tensor counts = matrix(visits, 2)[0];
      const auto action =
          (plain.policy(node) + 0.3 * counts.sum().sqrt() / (counts + 1)).argmax().item<int>();
      if (below.at(action) < 0) BOOST_TEST((node == added.parent && action == added.action));
      node = below.at(action);
    }
  }
}

BOOST_AUTO_TEST_CASE(gradients_agree_with_finite_differences) {
  const Played played("cartpole", kCartPole);
  std::vector<const Tree*> trees;
  for (const auto& episode : played.episodes) trees.push_back(episode.trees.data());
  const FlatForest forest(trees, played.shape);
  nn::TorchOps ops(at::kCPU);
  nn::TorchOps::Parameters parameters(played.model, at::kCPU, Rng(0));
  const nn::PolicyNet<nn::TorchOps> net(played.model, parameters);
  const Adam adam(parameters.tensors(), {}, 0);
  const auto loss = [&] { return tree_logits(ops, net, forest).log_softmax(1).select(1, 0).sum(); };
  const at::Tensor gradient = adam.gradient(loss());

  // Along each tensor's own gradient, the slope is that gradient's length.
  const at::NoGradGuard no_grad;
  constexpr double kStep = 2e-3;
  int64_t offset = 0;
  for (const at::Tensor& tensor : parameters.tensors()) {
    const at::Tensor part =
        gradient.narrow(0, std::exchange(offset, offset + tensor.numel()), tensor.numel()).view_as(tensor);
    const at::Tensor step = kStep * part / (part.norm() + 1e-20);
    tensor.add_(step);
    const auto above = loss().item<double>();
    tensor.sub_(2 * step);
    const double slope = (above - loss().item<double>()) / (2 * kStep);
    tensor.add_(step);
    BOOST_TEST(std::abs(slope - part.norm().item<double>()) < 0.02 * slope + 2e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_dropped_message_takes_its_subtree_with_it) {
  const Tree tree{
      {{-1, -1, 0, false}, {0, 0, 1, false}, {0, 1, 2, false}, {1, 0, 3, false}, {2, 1, 4, false}},
      {0, 1, 2, 3, 4},
      0b11};
  int asked = 0;
  const FlatForest forest(std::array{&tree}, {1, 2}, [&] { return asked++ == 0; });
  BOOST_TEST(forest.observations == (std::vector<float>{0, 2, 4}));
  BOOST_TEST(forest.root_children == (std::vector<int32_t>{-1, 0}));
}

BOOST_AUTO_TEST_CASE(advantages_by_hand, *boost::unit_test::tolerance(1e-5F)) {
  const std::vector<float> rewards{1, 0, 2};
  // The errors are 1.4, -1.9 and 3, and each step back multiplies by gamma * lambda = 0.45.
  BOOST_TEST(advantages(rewards, std::vector<float>{0.5, 1, -1, 0}, 0.9, 0.5) ==
                 (std::vector<float>{1.1525F, -0.55F, 3}),
             boost::test_tools::per_element());
  // Stopped by a time limit in a state worth 10, the last error is 12.
  BOOST_TEST(advantages(rewards, std::vector<float>{0.5, 1, -1, 10}, 0.9, 0.5) ==
                 (std::vector<float>{2.975F, 3.5F, 12}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_ppo_loss_by_hand, *boost::unit_test::tolerance(1e-5)) {
  // Ratios 1.5, 1.5, 0.5 and 0.5 with advantages 2, -2, 2 and -2 give 2.4, -3, 1 and -1.6.
  const at::Tensor policy = matrix({0.75, 0.25, 0.75, 0.25, 0.75, 0.25, 0.75, 0.25}, 2);
  const PolicyLoss found =
      ppo_loss(policy.log(), matrix({0, 0, 1, 1}, 1).to(at::kLong), matrix({0.5, 0.5, 0.5, 0.5}, 1).log(),
               matrix({2, -2, 2, -2}, 1), 0.2, 0.1);
  BOOST_TEST(found.entropy.item<double>() == 0.5623351);
  BOOST_TEST(found.loss.item<double>() == 1.2 / 4 - 0.05623351);
}

BOOST_AUTO_TEST_CASE(adam_by_hand, *boost::unit_test::tolerance(1e-5)) {
  const at::Tensor x = matrix({1}, 1).requires_grad_();
  Adam adam({x}, {}, 0);
  // The gradients of x * x are 2 and then 1, so the moments are 0.28 and 0.004996 at the second step.
  for (int step = 0; step < 2; ++step) adam.step(adam.gradient(x.square().sum()), {0.5, 100});
  BOOST_TEST(x.item<double>() == 0.5 - 0.5 * (0.28 / 0.19) / std::sqrt(0.004996 / 0.001999));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::training
