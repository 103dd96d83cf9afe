#include "planning/planners.h"

#include "planning/agent.h"

namespace coppice::planning {

std::unique_ptr<ForestPlanner> make_planner(const PlaySettings& settings, Forest forest,
                                            const nn::Items& items) {
  switch (settings.planner) {
    case Planner::kGnn:
      return make_tree_policy(settings, forest, items);
    case Planner::kPolicy:
      return settings.agent->tree_policy ? make_tree_policy(settings, forest, items)
                                         : make_state_policy(settings, forest, items);
    case Planner::kAlphaZero:
      return make_alphazero(settings, forest, items);
    case Planner::kGumbel:
      return make_gumbel(settings, forest, items);
    case Planner::kMcts:
    case Planner::kRandom:  // with no tree, MCTS acts uniformly at random
      break;
  }
  return make_mcts(settings, forest);
}

NewestStates::NewestStates(const nn::Encoder<nn::CpuOps>& encoder, const nn::Items& items, Shape shape)
    : observation_size_(shape.observation_size) {
  states_.table = encoder.table(table_ops_, items);
}

const nn::States<nn::CpuOps>& NewestStates::of(Trees trees) {
  observations_.resize(trees.size() * observation_size_);
  first_items_.resize(trees.size());
  for (size_t i = 0; i < trees.size(); ++i) {
    std::ranges::copy(std::span(trees[i]->observations).last(observation_size_),
                      &observations_[i * observation_size_]);
    first_items_[i] = trees[i]->first_item;
  }
  states_.observations = observations_;
  states_.first_items = first_items_;
  return states_;
}

}  // namespace coppice::planning
