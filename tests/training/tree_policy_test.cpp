#include <boost/test/unit_test.hpp>

#include "domains/domain.h"
#include "nn/accelerator.h"
#include "planning/agent.h"
#include "training/adam.h"
#include "training/advantage.h"
#include "training/networks.h"
#include "training/tree_losses.h"
#include "training/untrained.h"

namespace coppice::training {
namespace {

using planning::Tree;

at::Tensor matrix(const std::vector<float>& values, size_t columns) {
  return nn::TorchOps(at::kCPU).copy(values, columns);
}

// Sampled episodes of a random policy, played on the vector back end.
struct Played {
  Played(const std::string& name, const std::string& instance, bool corrects_state = false)
      : shape(find_domain(name).episode_shape()) {
    model = tree_policy_model({name, shape, {32, 32, 2}}, false, corrects_state);
    test::randomise<nn::PolicyNet>(model, shape.item_features > 0 ? 0.05F : 0.15F);
    const planning::Agent agent(model);
    std::vector<planning::EpisodeRequest> requests;
    requests.reserve(11);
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

std::string cities(int count) {
  Rng rng(count);
  return find_domain("tsp").generator({{"size", std::to_string(count)}})(rng);
}

// Along each tensor's own gradient, the slope is that gradient's length.
void check_gradients(const nn::TorchOps::Parameters& parameters, const std::function<at::Tensor()>& loss) {
  const at::Tensor gradient = Adam(parameters.tensors(), {}, 0).gradient(loss());
  BOOST_TEST(gradient.norm().item<double>() > 0.5);
  const at::NoGradGuard no_grad;
  constexpr double kStep = 5e-4;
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
    BOOST_TEST(std::abs(slope - part.norm().item<double>()) < 0.03 * slope + 4e-3);
  }
}

BOOST_AUTO_TEST_SUITE(tree_policy_test)

// This is also PPO's ratio before its first update.
BOOST_AUTO_TEST_CASE(path_updates_in_vector_code_match_whole_trees_in_libtorch) {
  for (const Played& played :
       {Played("cartpole", kCartPole), Played("sokoban", "######\n#@ . #\n# $  #\n#    #\n######"),
        Played("cartpole", kCartPole, true), Played("tsp", cities(7)), Played("tsp", cities(30), true)}) {
    std::vector<Decision> trees;
    std::vector<planning::Episode::Step> steps;
    for (const auto& episode : played.episodes) {
      for (size_t t = 0; t < episode.steps.size(); ++t)
        trees.push_back({&episode.trees[t], &episode.view.items});
      steps.append_range(episode.steps);
    }
    nn::TorchOps ops(at::kCPU);
    nn::TorchOps::Parameters parameters(played.model, at::kCPU, Rng(0));
    const FlatForest forest(trees, played.shape);
    std::vector<float> penalties;
    for (const auto& [tree, items] : trees) {
      for (int action = 0; action < played.shape.actions; ++action)
        penalties.push_back((tree->legal_actions >> action & 1) != 0 ? 0 : -1e9F);
    }
    const at::Tensor logits = tree_logits(ops, {played.model, parameters}, forest);
    const std::vector<float> expected =
        nn::to_floats((logits + matrix(penalties, played.shape.actions)).log_softmax(1));
    BOOST_TEST(forest.level_sizes.size() > 3U);
    for (size_t i = 0; i < steps.size(); ++i) {
      BOOST_TEST(std::abs(expected[i * played.shape.actions + steps[i].action] - steps[i].log_probability) <
                 1e-4F);
    }
  }
}

BOOST_AUTO_TEST_CASE(wide_layers_on_an_accelerator_play_the_same_episodes) {
  const Domain& domain = find_domain("cartpole");
  const auto accelerator = nn::load_accelerator("cpu");
  const NetworkTask task{"cartpole", domain.episode_shape(), {384}};
  for (const nn::Model& untrained : {tree_policy_model(task, true, true), alphazero_model(task, true)}) {
    const nn::Model model = test::with_random_weights(untrained, 0.02F);
    BOOST_TEST(nn::has_wide_layers(model));
    const auto play = [&](const planning::Agent& agent) {
      planning::PlaySettings settings = agent.settings();
      settings.sample = true;
      settings.max_steps = 5;
      return domain.play(std::vector<planning::EpisodeRequest>{{kCartPole, 1}, {kCartPole, 2}}, settings)[1];
    };
    const planning::Episode here = play(planning::Agent(model));
    const planning::Episode there = play(planning::Agent(model, accelerator.get()));
    BOOST_REQUIRE(here.plan == there.plan);
    for (size_t t = 0; t < here.steps.size(); ++t)
      BOOST_TEST(std::abs(here.steps[t].log_probability - there.steps[t].log_probability) < 1e-3F);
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
  const Played played("cartpole", R"({"start":[0,0,0,0],"noise":0.5,"max_steps":1})");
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
  nn::TorchOps ops(at::kCPU);
  for (const Played& played : {Played("cartpole", kCartPole), Played("tsp", cities(7), true)}) {
    std::vector<Decision> trees;
    trees.reserve(played.episodes.size());
    for (const auto& episode : played.episodes) trees.push_back({episode.trees.data(), &episode.view.items});
    const FlatForest forest(trees, played.shape);
    const auto first_action = [](const at::Tensor& logits) {
      return logits.narrow(1, 0, 2).log_softmax(1).select(1, 0).sum();
    };

    nn::TorchOps::Parameters of_policy(played.model, at::kCPU, Rng(0));
    const nn::PolicyNet<nn::TorchOps> policy(played.model, of_policy);
    check_gradients(of_policy, [&] { return first_action(tree_logits(ops, policy, forest)); });

    // With zero biases, some units would sit exactly on a kink.
    nn::Model fresh = tree_policy_model({"", played.shape, {32, 32, 2}}, true, true);
    test::randomise_with(fresh, 0.05F, [&](auto& parameters) {
      const nn::ValueNet<nn::TorchOps> value(fresh, parameters);
      const nn::StateNet<nn::TorchOps> state(fresh, parameters, "state", played.shape.actions, 1);
      const nn::ExpansionNet<nn::TorchOps> expansion(fresh, parameters);
    });
    nn::TorchOps::Parameters of_value(fresh, at::kCPU, Rng(0));
    const nn::ValueNet<nn::TorchOps> value(fresh, of_value);
    check_gradients(of_value,
                    [&] { return tree_values(ops, value, forest, at::ones({std::ssize(trees), 1})).sum(); });

    nn::TorchOps::Parameters of_state(fresh, at::kCPU, Rng(0));
    const nn::StateNet<nn::TorchOps> state(fresh, of_state, "state", played.shape.actions, 1);
    const FlatForest roots(trees, played.shape, [] { return true; });
    check_gradients(of_state, [&] {
      const at::Tensor outputs = state(ops, states_of(ops, state.encoder, roots));
      return first_action(outputs) + outputs.select(1, -1).sum();
    });

    nn::TorchOps::Parameters of_expansion(fresh, at::kCPU, Rng(0));
    const nn::ExpansionNet<nn::TorchOps> expansion(fresh, of_expansion);
    const auto wave = [](int64_t columns) {
      return at::arange(5 * columns, at::kFloat).sin().view({5, columns});
    };
    check_gradients(of_expansion, [&] {
      return first_action(expansion.logits(ops, wave(nn::expansion_context_size(played.shape.actions)),
                                           wave(int64_t{played.shape.actions} * nn::kExpansionTerms)));
    });
  }
}

BOOST_AUTO_TEST_CASE(a_dropped_message_takes_its_subtree_with_it) {
  const Tree tree{
      {{-1, -1, 0, false}, {0, 0, 1, false}, {0, 1, 2, false}, {1, 0, 3, false}, {2, 1, 4, false}},
      {0, 1, 2, 3, 4},
      0b11};
  int asked = 0;
  const nn::Items none;
  const FlatForest forest(std::array{Decision{&tree, &none}}, {1, 2}, [&] { return asked++ == 0; });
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
