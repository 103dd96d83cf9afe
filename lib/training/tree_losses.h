// The tree networks as training runs them, level by level over a flat forest, and PPO's loss.
#pragma once

#include "nn/torch_ops.h"
#include "nn/tree_nets.h"
#include "training/flat_forest.h"

namespace coppice::training {

inline nn::States<nn::TorchOps> states_of(nn::TorchOps& ops, const nn::Encoder<nn::TorchOps>& encoder,
                                          const FlatForest& forest) {
  return {forest.observations, forest.first_items, encoder.table(ops, forest.items)};
}

struct UpwardPass {
  nn::States<nn::TorchOps> roots;
  at::Tensor encoded_roots;
  at::Tensor root_inputs;
  at::Tensor root_embeddings;
  at::Tensor first_messages;  // of the edges into the roots
};

inline UpwardPass pass_upward(nn::TorchOps& ops, const nn::MessageNet<nn::TorchOps>& net,
                              const FlatForest& forest) {
  const auto& sizes = forest.level_sizes;
  const nn::States<nn::TorchOps> states = states_of(ops, net.encoder, forest);
  const at::Tensor encoded = net.encoder(ops, states);
  const at::Tensor features = ops.copy(forest.edge_features, nn::edge_feature_count(forest.shape.actions));
  const auto inputs = net.edge_input(ops, encoded, features).split_with_sizes(sizes);
  const auto parents = ops.index(forest.parents).split_with_sizes(sizes);
  at::Tensor embeddings = at::zeros({sizes.back(), net.width}, features.options());
  at::Tensor messages = at::zeros({0, net.width}, features.options());
  for (size_t level = sizes.size() - 1; level > 0; --level) {
    messages = net.message(ops, inputs[level], embeddings);
    embeddings = net.embed(ops, messages, net.attention(ops, messages), parents[level], sizes[level - 1]);
  }
  return {{states.observations.first(sizes[0] * forest.shape.observation_size),
           states.first_items.first(sizes[0]), states.table},
          encoded.narrow(0, 0, sizes[0]),
          inputs[0],
          embeddings,
          messages};
}

// Equation 8: [trees, actions].
inline at::Tensor tree_logits(nn::TorchOps& ops, const nn::PolicyNet<nn::TorchOps>& net,
                              const FlatForest& forest) {
  const UpwardPass pass = pass_upward(ops, net.messages, forest);
  const at::Tensor children = ops.index(forest.root_children);
  const at::Tensor expanded =
      nn::TorchOps::gather(net.expanded_logit(ops, pass.first_messages), children, net.actions);
  const at::Tensor of_state = net.state_logits(ops, pass.roots, pass.encoded_roots);
  return net.corrects_state ? of_state + expanded
                            : at::where(children.view_as(expanded) >= 0, expanded, of_state);
}

// Equation 7: [trees, 1].
inline at::Tensor tree_values(nn::TorchOps& ops, const nn::ValueNet<nn::TorchOps>& net,
                              const FlatForest& forest, const at::Tensor& budgets) {
  const UpwardPass pass = pass_upward(ops, net.messages, forest);
  return net.value(ops, net.messages.message(ops, pass.root_inputs, pass.root_embeddings), budgets);
}

struct PolicyLoss {
  at::Tensor loss;
  at::Tensor entropy;
};

// The clipped surrogate (Schulman et al., 2017) with an entropy bonus. All but the first are [samples, 1].
inline PolicyLoss ppo_loss(const at::Tensor& log_probabilities, const at::Tensor& actions,
                           const at::Tensor& old_log_probabilities, const at::Tensor& advantages, double clip,
                           double entropy_weight) {
  const at::Tensor ratio = at::exp(log_probabilities.gather(1, actions) - old_log_probabilities);
  const at::Tensor surrogate = at::minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages);
  const at::Tensor entropy = -(log_probabilities.exp() * log_probabilities).sum(1).mean();
  return {-surrogate.mean() - entropy_weight * entropy, entropy.detach()};
}

}  // namespace coppice::training
