// Every planner, with untrained networks, on problems small enough to solve by enumeration.
#include <boost/test/unit_test.hpp>

#include "planning/agent.h"
#include "planning/improved_policy.h"
#include "planning/play.h"
#include "training/networks.h"
#include "training/untrained.h"

namespace coppice::planning {
namespace {

// Three steps of up to four actions. The instance's text keys which are legal and what each pays.
class Lottery {
 public:
  struct State {
    uint64_t key;
    int depth;
  };
  static constexpr Shape kShape{2, 4};

  explicit Lottery(std::string_view instance) : key_(std::hash<std::string_view>()(instance)) {}

  State start() const { return {key_, 0}; }
  static int max_steps() { return 3; }
  static int action_of(char letter) { return letter - 'a'; }
  static bool is_solved(const State& state, int /*steps*/) { return state.depth == 3; }
  static ActionSet legal_actions(const State& state) { return state.depth == 3 ? 0 : 1 + state.key % 15; }

  static Transition step(State& state, int action) {
    if (!holds(legal_actions(state), action)) throw std::logic_error("an illegal action was taken");
    Rng rng(state.key, action);
    state = {rng.next(), state.depth + 1};
    return {rng.uniform(-1, 1), static_cast<char>('a' + action)};
  }

  static void observe(const State& state, Rng& /*rng*/, std::span<float> observation) {
    observation[0] = static_cast<float>(state.depth);
    observation[1] = static_cast<float>(state.key % 1000) / 1000;
  }

 private:
  uint64_t key_;
};

double best_return(Lottery::State state) {  // NOLINT(misc-no-recursion)
  double best = state.depth == 3 ? 0 : -kForever;
  for (int action = 0; action < Lottery::kShape.actions; ++action) {
    if (!holds(Lottery::legal_actions(state), action)) continue;
    Lottery::State next = state;
    const double reward = Lottery::step(next, action).reward;
    best = std::max(best, reward + best_return(next));
  }
  return best;
}

struct Fixture {
  static constexpr int kInstances = 200;

  Fixture() {
    for (int i = 0; i < kInstances; ++i) texts.push_back(std::to_string(i));
    for (const std::string& text : texts) requests.push_back({text, requests.size()});
    PlaySettings paper = tree.settings();
    paper.learned_expansion = false;
    PlaySettings by_value = alphazero.settings();
    by_value.acts_by_visits = false;
    searches = {
        {.rollout_steps = 0}, {.rollout_steps = 2}, alphazero.settings(), by_value, gumbel.settings()};
    all = searches;
    all.insert(all.end(), {tree.settings(), paper});
  }

  static nn::Model with_small_values(nn::Model model) {
    model.shape["reward_scale"] = 1;
    return test::with_random_weights(std::move(model), 0.02F);
  }

  std::vector<Episode> play(PlaySettings settings, int budget) const {
    settings.budget = {budget, budget};
    return Player<Lottery>(requests, settings).play();
  }

  double mean_regret(const std::vector<Episode>& episodes) const {
    double total = 0;
    for (size_t i = 0; i < texts.size(); ++i)
      total += best_return(Lottery(texts[i]).start()) - episodes[i].total_reward;
    return total / kInstances;
  }

  // The edges of a tree whose reward is not what the rules give for their path.
  static int wrong_edges(const Tree& grown, Lottery::State root) {
    std::vector<Lottery::State> states{root};
    int wrong = 0;
    for (const Tree::Node& node : std::span(grown.nodes).subspan(1)) {
      Lottery::State state = states[node.parent];
      const bool legal = holds(Lottery::legal_actions(state), node.action);
      wrong += legal && static_cast<float>(Lottery::step(state, node.action).reward) == node.reward ? 0 : 1;
      states.push_back(state);
    }
    return wrong;
  }

  Agent tree{
      test::with_random_weights(training::tree_policy_model({"", Lottery::kShape, {16}}, true, true), 0.2F)};
  Agent alphazero{with_small_values(training::alphazero_model({"", Lottery::kShape, {16}}, false))};
  Agent gumbel{with_small_values(training::alphazero_model({"", Lottery::kShape, {16}}, true))};
  std::vector<std::string> texts;
  std::vector<EpisodeRequest> requests;
  std::vector<PlaySettings> searches;
  std::vector<PlaySettings> all;
};

BOOST_FIXTURE_TEST_SUITE(planners_test, Fixture)

BOOST_AUTO_TEST_CASE(a_search_that_exhausts_its_tree_acts_optimally) {
  for (const PlaySettings& settings : searches) {
    const auto episodes = play(settings, 1000);
    BOOST_TEST(mean_regret(episodes) < 1e-6);
    for (const Episode& episode : episodes) BOOST_TEST(episode.transitions < 300U);
  }
}

BOOST_AUTO_TEST_CASE(a_partial_search_is_far_better_than_none) {
  for (PlaySettings settings : searches) {
    settings.exploration = 1;
    BOOST_TEST(mean_regret(play(settings, 16)) < mean_regret(play(settings, 0)) / 2);
  }
}

// Lottery throws at an illegal action, in a tree or out of it.
BOOST_AUTO_TEST_CASE(trees_are_true_and_keep_their_budget) {
  for (PlaySettings settings : all) {
    for (const int budget : {0, 1, 2, 7, 1000}) {
      for (const int mode : {0, 1, 2, 3}) {
        settings.sample = (mode & 1) != 0;
        settings.reuse_tree = (mode & 2) != 0;
        const auto episodes = play(settings, budget);
        for (size_t i = 0; i < episodes.size(); ++i) {
          BOOST_REQUIRE((episodes[i].solved && episodes[i].transitions <= 3U * budget));
          Lottery::State state = Lottery(texts[i]).start();
          for (size_t step = 0; step < 3; ++step) {
            BOOST_REQUIRE(wrong_edges(episodes[i].trees[step], state) == 0);
            Lottery::step(state, episodes[i].steps[step].action);
          }
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(an_episode_does_not_depend_on_its_companions) {
  for (PlaySettings settings : all) {
    settings.sample = settings.reuse_tree = true;
    settings.budget = {5, 5};
    const auto together = play(settings, 5);
    for (size_t i = 0; i < 20; ++i)
      BOOST_TEST(Player<Lottery>(std::span(requests).subspan(i, 1), settings).play()[0].plan ==
                 together[i].plan);
  }
}

BOOST_AUTO_TEST_CASE(reusing_an_exhausted_tree_costs_nothing_and_changes_nothing) {
  for (PlaySettings settings : all) {
    if (settings.rollout_steps > 0) continue;
    const auto fresh = play(settings, 1000);
    settings.reuse_tree = true;
    const auto reused = play(settings, 1000);
    for (size_t i = 0; i < fresh.size(); ++i) {
      BOOST_TEST(reused[i].transitions == reused[i].trees[0].nodes.size() - 1);
      BOOST_TEST(reused[i].plan == fresh[i].plan);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_imperfect_model_errs_in_the_tree_and_never_in_the_real_step) {
  const auto episodes = play({.reuse_tree = true, .model_error = 0.3, .rollout_steps = 0}, 1);
  int choices = 0;
  int wrong = 0;
  for (size_t i = 0; i < episodes.size(); ++i) {
    BOOST_TEST(replay<Lottery>(texts[i], episodes[i].plan).total_reward == episodes[i].total_reward);
    choices += std::has_single_bit(episodes[i].trees[0].legal_actions) ? 0 : 1;
    wrong += wrong_edges(episodes[i].trees[0], Lottery(texts[i]).start());
  }
  BOOST_TEST(std::abs(1.0 * wrong / choices - 0.3) < 0.1);
}

BOOST_AUTO_TEST_CASE(a_budget_above_the_largest_tree_goes_to_several) {
  PlaySettings settings = tree.settings();
  settings.max_steps = 1;
  settings.largest_tree = 2;
  for (const Episode& episode : play(settings, 7)) {
    BOOST_TEST((episode.transitions == 7U && episode.trees[0].nodes.size() == 3U));
    BOOST_TEST(episode.trees[0].observations.size() == 3U * Lottery::kShape.observation_size);
  }
  // Equation 10 grows the same tree each time, and equal votes give that tree's policy.
  settings.learned_expansion = false;
  const auto one = play(settings, 2);
  const auto three = play(settings, 6);
  for (size_t i = 0; i < one.size(); ++i)
    BOOST_TEST(std::abs(one[i].steps[0].log_probability - three[i].steps[0].log_probability) < 1e-5F);
}

BOOST_AUTO_TEST_CASE(rollouts_are_within_the_budget_unless_freed) {
  for (const Episode& episode : play({.max_steps = 1, .rollout_steps = 2}, 3))
    BOOST_TEST((episode.transitions == 3U && episode.trees[0].nodes.size() == 2U));
  for (const Episode& episode : play({.max_steps = 1, .rollout_steps = 2, .free_rollouts = true}, 3))
    BOOST_TEST((episode.transitions > 3U && episode.trees[0].nodes.size() == 4U));
}

// Actions 0 and 1 are tried, 2 is not, and 3 is illegal. The mixed value is (0.2 + 4 * 0.25) / 5 = 0.24, and
// sigma is (50 + 3) / 53 = 1, so the logits gain 1, 0 and 0.24.
BOOST_AUTO_TEST_CASE(the_improved_policy_by_hand, *boost::unit_test::tolerance(1e-5F)) {
  constexpr size_t kNodes = 16;
  nn::CpuOps ops;
  const NodeColumns nodes{ops.matrix(1, kNodes), ops.matrix(16, kNodes), ops.matrix(4, kNodes),
                          ops.matrix(4, kNodes)};
  const std::array<float, 16> rows{0.1F, -1, 1, 3, 0.3F, 0, 0, 1, 0.6F, 0.76F, 0, 0, 0, kNoLogit, 0, 0};
  std::ranges::fill(nodes.estimates.row(0), 0.2F);
  for (size_t row = 0; row < rows.size(); ++row) std::ranges::fill(nodes.actions.row(row), rows.at(row));
  improve_policies(nodes, 53);
  const float total = 2 + std::numbers::e_v<float>;
  for (const size_t node : {0, 15}) {
    BOOST_TEST(nodes.logits.row(2)[node] == 1.0F);
    BOOST_TEST(nodes.scores.row(0)[node] == 1 / total - 0.6F);
    BOOST_TEST(nodes.scores.row(2)[node] == std::numbers::e_v<float> / total);
    BOOST_TEST(nodes.scores.row(3)[node] < 1e-20F);
  }
}

// With four actions and 8 transitions, each is tried once and the better two twice more.
BOOST_AUTO_TEST_CASE(gumbel_halves_its_candidates) {
  int checked = 0;
  for (const Episode& episode : play(gumbel.settings(), 8)) {
    const Tree& grown = episode.trees[0];
    if (grown.legal_actions != 0b1111) continue;
    std::vector<int> first_action(grown.nodes.size());
    std::array<int, 4> visits{};
    for (size_t i = 1; i < grown.nodes.size(); ++i)
      ++visits.at(first_action[i] = grown.nodes[i].parent == 0 ? grown.nodes[i].action
                                                               : first_action[grown.nodes[i].parent]);
    BOOST_TEST(visits.at(episode.steps[0].action) == 3);
    std::ranges::sort(visits);
    BOOST_TEST((visits == std::array{1, 1, 3, 3}));
    ++checked;
  }
  BOOST_TEST(checked > 5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::planning
