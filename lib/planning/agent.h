// A trained model, ready to plan with on the vector back end.
#pragma once

#include <optional>

#include "nn/cpu_ops.h"
#include "nn/expansion_net.h"
#include "nn/state_net.h"
#include "nn/tree_nets.h"
#include "planning/episode.h"

namespace coppice::nn {
class Accelerator;
}

namespace coppice::planning {

// What the network takes. Throws DataError if the model does not say.
Shape shape_of(const nn::Model& model);

struct Agent {
  // Throws DataError if the weights do not fit the model's description. An accelerator runs the wide layers.
  explicit Agent(const nn::Model& model, const nn::Accelerator* accelerator = nullptr);

  bool can_run(Planner wanted) const;
  // Playing as it was trained to. The settings refer to this agent.
  PlaySettings settings() const;

  Shape shape;
  Planner planner = Planner::kGnn;
  float exploration = 0;
  int largest_tree = 0;  // that learned expansion was trained on
  bool acts_by_visits = true;
  // The units of AlphaZero's values.
  float reward_scale = 1;
  float gamma = 1;
  std::optional<nn::PolicyNet<nn::CpuOps>> tree_policy;
  std::optional<nn::ExpansionNet<nn::CpuOps>> expansion;
  std::optional<nn::StateNet<nn::CpuOps>> state_net;
};

}  // namespace coppice::planning
