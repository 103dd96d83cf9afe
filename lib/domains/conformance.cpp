#include "domains/conformance.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"

namespace coppice {
namespace {

void require(bool holds, std::string_view fault) {
  if (!holds) throw DataError("{}", fault);
}

template <class Work>
bool is_refused(const Work& work) {
  try {
    work();
    return false;
  } catch (const DataError&) {
    return true;
  }
}

void check_text(const Domain& domain, const std::string& instance) {
  require(domain.canonical(instance) == instance, "reading its text and writing it again gives another text");
  require(is_refused([&] { domain.canonical("?nonsense"); }), "the text '?nonsense' is read as an instance");
  require(is_refused([&] { domain.replay(instance, "?"); }), "the plan '?' is taken for legal");
}

void check_listing(const Domain& domain, const std::string& instance, const planning::Episode& episode) {
  const std::optional<std::string> written = domain.write({"a name", instance, episode.plan, episode.solved});
  if (!written) return;
  const std::vector<Entry> entries = domain.text_formats().at(0).split(*written);
  require(entries.size() == 1 && entries[0].name == "a name" && domain.canonical(entries[0].text) == instance,
          "it does not read back from its file format; in one instance a line, '# ' starts a comment");
}

void check_episodes(const Domain& domain, const std::string& instance, uint64_t seed) {
  for (const auto planner : {planning::Planner::kMcts, planning::Planner::kRandom}) {
    const planning::PlaySettings settings{.planner = planner, .budget = {0, 30}, .rollout_steps = 0};
    const std::vector<planning::EpisodeRequest> requests{
        {instance, seed}, {instance, seed + 1}, {instance, seed}};
    const std::vector<planning::Episode> episodes = domain.play(requests, settings);
    const planning::Episode& episode = episodes[0];
    require(episode.plan == episodes[2].plan, "two episodes with the same random numbers differ");
    const planning::Replay replay = domain.replay(instance, episode.plan);
    require(
        std::abs(replay.total_reward - episode.total_reward) <= 1e-12 * (1 + std::abs(replay.total_reward)) &&
            replay.solved == episode.solved && (replay.terminal || replay.steps == replay.max_steps),
        "an episode's plan replays to another end");
    require(domain.draw(instance, episode.plan).steps == std::ssize(episode.steps),
            "the picture has other steps than the plan");
    check_listing(domain, instance, episode);
  }
}

// Each search's claims must hold beside every other's, and beside brute force.
void check_searches(const Domain& domain, const std::string& instance, size_t most_states,
                    const Exploration& explored) {
  double cost = explored.optimum.value_or(kForever);
  double lower_bound = explored.optimum || explored.is_whole ? cost : 0;
  for (const auto& [bound, weight] : {std::pair("none", 1.0), {"", 1.0}, {"", 3.0}}) {
    const search::Result result =
        domain.solve(instance, {bound, ""}, {.weight = weight, .limits = {.expansions = most_states}}, {});
    if (result.cost) {
      const planning::Replay replay = domain.replay(instance, result.plan);
      require(replay.solved && replay.cost == *result.cost,
              "a search's plan does not replay to the goal at its cost");
    }
    cost = std::min(cost, result.cost.value_or(kForever));
    lower_bound = std::max(lower_bound, result.lower_bound.value_or(kForever));
  }
  if (lower_bound > cost)
    throw DataError("a search proves a lower bound of {}, and there is a plan of cost {}", lower_bound, cost);
}

}  // namespace

Exploration check_conformance(const Domain& domain, const std::string& instance, size_t most_states,
                              uint64_t seed) {
  const Exploration explored = domain.explore(instance, most_states);
  check_text(domain, instance);
  check_episodes(domain, instance, seed);
  if (domain.has_goal()) check_searches(domain, instance, most_states, explored);
  return explored;
}

}  // namespace coppice
