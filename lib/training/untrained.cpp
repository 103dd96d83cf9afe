#include "training/untrained.h"

#include "nn/state_net.h"
#include "nn/tree_nets.h"

namespace coppice::training {

using planning::Planner;
using planning::usual_exploration;

nn::Model state_policy_model(const NetworkTask& task) {
  nn::Model model{task.domain,
                  std::string(nn::kStatePolicyNetwork),
                  {{"observation", task.shape.observation_size},
                   {"actions", task.shape.actions},
                   {"width", task.sizes.width},
                   {"reward_scale", task.tuning.reward_scale},
                   {"gamma", task.tuning.gamma}},
                  {}};
  if (task.shape.item_features > 0) {
    model.shape.insert({{"item_features", task.shape.item_features},
                        {"item_width", task.sizes.item_width},
                        {"item_layers", task.sizes.item_layers}});
  }
  return model;
}

nn::Model tree_policy_model(const NetworkTask& task, bool learned_expansion, bool corrects_state) {
  nn::Model model = state_policy_model(task);
  model.network = nn::kTreePolicyNetwork;
  model.shape.insert({{"exploration", usual_exploration(Planner::kGnn)}, {"budget_scale", 20}});
  if (learned_expansion)
    model.shape.insert(
        {{"expansion_width", 32}, {"largest_tree", 0}, {"persistence", task.tuning.persistence}});
  if (corrects_state) model.shape["corrects_state"] = 1;
  return model;
}

nn::Model alphazero_model(const NetworkTask& task, bool gumbel) {
  nn::Model model = state_policy_model(task);
  model.network = nn::kAlphaZeroNetwork;
  model.shape.insert({{"exploration", usual_exploration(gumbel ? Planner::kGumbel : Planner::kAlphaZero)},
                      {"gumbel", gumbel ? 1 : 0},
                      {"acts_by_visits", 1}});
  return model;
}

}  // namespace coppice::training
