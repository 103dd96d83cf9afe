#pragma once

#include "nn/torch_ops.h"

namespace coppice::test {

// Fills the model with random weights. Fresh networks have zero biases and small outputs, which would
// hide a mistake in either.
template <template <class> class Net>
void randomise(nn::Model& model, float deviation) {
  Rng rng(7);
  nn::TorchOps::Parameters parameters(model, at::kCPU, rng);
  const Net<nn::TorchOps> net(model, parameters);
  model.weights = parameters.weights();
  for (nn::Weights& weights : model.weights) {
    for (float& value : weights.values) value += deviation * rng.normal_pair().first;
  }
}

}  // namespace coppice::test
