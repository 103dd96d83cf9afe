#pragma once

#include "nn/expansion_net.h"
#include "nn/state_net.h"
#include "nn/torch_ops.h"

namespace coppice::test {

// Fills the model with random weights. Fresh networks have zero biases and small outputs, which would
// hide a mistake in either.
template <class Build>
void randomise_with(nn::Model& model, float deviation, const Build& build) {
  Rng rng(7);
  nn::TorchOps::Parameters parameters(model, at::kCPU, rng);
  build(parameters);
  model.weights = parameters.weights();
  for (nn::Weights& weights : model.weights) {
    for (float& value : weights.values) value += deviation * rng.normal_pair().first;
  }
}

template <template <class> class Net>
void randomise(nn::Model& model, float deviation) {
  randomise_with(model, deviation, [&](auto& parameters) { const Net<nn::TorchOps> net(model, parameters); });
}

// For the networks that a planner runs.
inline nn::Model with_random_weights(nn::Model model, float deviation) {
  randomise_with(model, deviation, [&](auto& parameters) {
    if (model.network == nn::kAlphaZeroNetwork) {
      const nn::StateNet<nn::TorchOps> net(model, parameters, "state", model.size("actions"), 1);
      return;
    }
    const nn::PolicyNet<nn::TorchOps> policy(model, parameters);
    if (nn::has_learned_expansion(model)) const nn::ExpansionNet<nn::TorchOps> expansion(model, parameters);
  });
  return model;
}

}  // namespace coppice::test
