#include "planning/agent.h"

#include <cmath>

#include "nn/accelerator.h"

namespace coppice::planning {

Shape shape_of(const nn::Model& model) {
  return {model.size("observation"), model.size("actions"),
          nn::sees_items(model) ? model.size("item_features") : 0};
}

Agent::Agent(const nn::Model& model, const nn::Accelerator* accelerator) : shape(shape_of(model)) {
  nn::CpuOps::Parameters parameters(model,
                                    accelerator != nullptr ? nn::wide_layers_on(*accelerator) : nullptr);
  if (model.network == nn::kStatePolicyNetwork) {
    planner = Planner::kPolicy;
    state_net.emplace(model, parameters, "policy", shape.actions, 0);
    return;
  }
  exploration = static_cast<float>(model.number("exploration"));
  if (model.network == nn::kAlphaZeroNetwork) {
    planner = model.number("gumbel") != 0 ? Planner::kGumbel : Planner::kAlphaZero;
    acts_by_visits = model.number("acts_by_visits") != 0;
    reward_scale = static_cast<float>(model.number("reward_scale"));
    gamma = static_cast<float>(model.number("gamma"));
    state_net.emplace(model, parameters, "state", shape.actions, 1);
    return;
  }
  tree_policy.emplace(model, parameters);
  if (!nn::has_learned_expansion(model)) return;
  expansion.emplace(model, parameters);
  largest_tree = static_cast<int>(std::fmin(std::fmax(model.number("largest_tree"), 0), 1e9));
}

bool Agent::can_run(Planner wanted) const {
  return wanted == planner || wanted == Planner::kPolicy ||
         (searches_by_value(wanted) && searches_by_value(planner));
}

PlaySettings Agent::settings() const {
  return {.planner = planner,
          .agent = this,
          .exploration = exploration,
          .learned_expansion = expansion.has_value(),
          .largest_tree = largest_tree,
          .acts_by_visits = acts_by_visits};
}

}  // namespace coppice::planning
