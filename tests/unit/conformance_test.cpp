// What every domain must do, with its default generator.
#include "domains/conformance.h"

#include <boost/test/unit_test.hpp>

#include "core/errors.h"

namespace coppice {
namespace {

using planning::Planner;

std::vector<std::string> instances_of(const Domain& domain) {
  std::map<std::string, std::string> options;
  for (const GeneratorOption& option : domain.generator_options())
    options[option.name] = option.default_value;
  std::vector<std::string> texts;
  for (int i = 0; i < 6; ++i) {
    Rng rng(1, i);
    texts.push_back(domain.generator(options)(rng));
  }
  return texts;
}

std::vector<planning::Episode> play(const Domain& domain, std::span<const std::string> texts,
                                    const planning::PlaySettings& settings) {
  std::vector<planning::EpisodeRequest> requests;
  for (const std::string& text : texts) requests.push_back({text, std::hash<std::string>()(text)});
  return domain.play(requests, settings);
}

BOOST_AUTO_TEST_SUITE(conformance_test)

BOOST_AUTO_TEST_CASE(generators_repeat_and_vary) {
  for (const Domain* domain : all_domains()) {
    const auto texts = instances_of(*domain);
    BOOST_TEST(texts == instances_of(*domain));
    BOOST_TEST(texts[0] != texts[1]);
    BOOST_CHECK_THROW(domain->replay("nonsense", ""), DataError);
  }
}

BOOST_AUTO_TEST_CASE(every_domain_conforms_and_its_picture_follows_the_plan) {
  for (const Domain* domain : all_domains()) {
    const auto texts = instances_of(*domain);
    for (const std::string& text : texts) check_conformance(*domain, text, 5000, 1);
    const Scene scene = domain->draw(texts[0], play(*domain, texts, {.max_steps = 5})[0].plan);
    BOOST_TEST(std::ranges::any_of(
        scene.sprites, [&](const Scene::Sprite& sprite) { return sprite.poses.back().step == scene.steps; }));
  }
}

BOOST_AUTO_TEST_CASE(episodes_keep_their_budget_whatever_their_companions) {
  for (const Domain* domain : all_domains()) {
    const auto texts = instances_of(*domain);
    for (const Planner planner : {Planner::kMcts, Planner::kRandom}) {
      const planning::PlaySettings settings{.planner = planner, .budget = {0, 30}, .rollout_steps = 0};
      const auto episodes = play(*domain, texts, settings);
      for (size_t i = 0; i < texts.size(); ++i) {
        const planning::Episode& episode = episodes[i];
        BOOST_TEST(episode.trees.size() == episode.steps.size());
        uint64_t transitions = 0;
        for (const planning::Tree& tree : episode.trees) {
          BOOST_TEST(std::ssize(tree.nodes) <= episode.budget + 1);
          transitions += tree.nodes.size() - 1;
        }
        BOOST_TEST(transitions == episode.transitions);
        BOOST_TEST(play(*domain, std::span(texts).subspan(i, 1), settings)[0].plan == episode.plan);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_time_limit_is_not_terminal_and_leaves_a_tree_to_bootstrap_from) {
  for (const Domain* domain : all_domains()) {
    for (const auto& episode : play(*domain, instances_of(*domain), {.sample = true, .max_steps = 3})) {
      BOOST_TEST((!episode.terminal && episode.steps.size() == 3U && episode.trees.size() == 4U));
    }
  }
}

BOOST_AUTO_TEST_CASE(expansion_ends_when_the_tree_is_exhausted) {
  const std::vector<std::string> corridor{"#####\n#@$.#\n#####\n"};
  const auto episodes = play(find_domain("sokoban"), corridor, {.budget = {1000, 1000}});
  BOOST_TEST((episodes[0].plan == "R" && episodes[0].transitions == 1U && episodes[0].solved));
}

BOOST_AUTO_TEST_CASE(mcts_takes_a_goal_that_is_one_move_away) {
  for (const auto& [name, text] : {std::pair("tiles", "blank-first 1 0 2 3 4 5 6 7 8"),
                                   {"cube", "R"},
                                   {"sokoban", "#######\n#     #\n# @$. #\n#     #\n#######\n"}}) {
    for (uint64_t key = 0; key < 20; ++key) {
      const std::vector<planning::EpisodeRequest> requests{{text, key}};
      const planning::Episode episode = find_domain(name).play(requests, {.budget = {100, 100}})[0];
      BOOST_TEST((episode.solved && episode.steps.size() == 1U));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_plan_cannot_pass_through_the_goal) {
  BOOST_CHECK_THROW(find_domain("cube").replay("R", "R' U U'"), DataError);
}

BOOST_AUTO_TEST_CASE(mcts_balances_the_pole) {
  const Domain& domain = find_domain("cartpole");
  for (const auto& episode :
       play(domain, instances_of(domain), {.budget = {200, 200}, .keep_trees = false})) {
    BOOST_TEST(episode.total_reward > 150);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
