#include "planning/planners.h"

#include "planning/agent.h"

namespace coppice::planning {

std::unique_ptr<ForestPlanner> make_planner(const PlaySettings& settings, Forest forest) {
  switch (settings.planner) {
    case Planner::kGnn:
      return make_tree_policy(settings, forest);
    case Planner::kPolicy:
      return settings.agent->tree_policy ? make_tree_policy(settings, forest)
                                         : make_state_policy(settings, forest);
    case Planner::kAlphaZero:
      return make_alphazero(settings, forest);
    case Planner::kGumbel:
      return make_gumbel(settings, forest);
    case Planner::kMcts:
    case Planner::kRandom:  // with no tree, MCTS acts uniformly at random
      break;
  }
  return make_mcts(settings, forest);
}

nn::Matrix newest_observations(nn::CpuOps& ops, Trees trees, size_t observation_size) {
  const nn::Matrix observations = ops.matrix(trees.size(), observation_size);
  for (size_t i = 0; i < trees.size(); ++i)
    std::ranges::copy(std::span(trees[i]->observations).last(observation_size), observations.row(i).begin());
  return observations;
}

}  // namespace coppice::planning
