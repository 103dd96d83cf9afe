// The graph networks over search trees, for either back end. Equation numbers are those of Macfarlane,
// Roijers and van Hoof (2022). Search and training call these layers in different orders.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "nn/encoder.h"

namespace coppice::nn {

inline constexpr std::string_view kTreePolicyNetwork = "tree-policy";

// An edge's own features: its reward, its terminal flag, and its action, one-hot. The root has zeros.
constexpr int edge_feature_count(int actions) { return 2 + actions; }
inline void write_edge_features(std::span<float> features, int action, float reward, bool terminal) {
  std::ranges::fill(features, 0.0F);
  if (action < 0) return;
  features[0] = reward;
  features[1] = terminal ? 1 : 0;
  features[2 + action] = 1;
}

// Equations 3 to 6. The policy and the value each have their own.
template <class Ops>
class MessageNet {
 public:
  using Tensor = Ops::Tensor;

  MessageNet(const Model& model, Ops::Parameters& parameters, const std::string& name, bool decodes)
      : width(model.width("width")),
        encoder(model, parameters, name + ".f_e", decodes),
        f_m_(parameters.linear(name + ".f_m", width + edge_feature_count(model.size("actions")), width)),
        gru_input_(parameters.linear(name + ".gru_input", width, 3 * width, 0.7)),
        gru_state_(parameters.linear(name + ".gru_state", width, 3 * width, 0.7)),
        f_a_(parameters.linear(name + ".f_a", width, 1, 0.7)) {}

  // The half of equation 3 that never changes once an edge exists.
  Tensor edge_input(Ops& ops, const Tensor& encoded, const Tensor& edge_features) const {
    return ops.apply(gru_input_, ops.apply_relu(f_m_, ops.join(encoded, edge_features)));
  }

  // Equation 3: an edge's message, from its input and the embedding of the node below it.
  Tensor message(Ops& ops, const Tensor& edge_inputs, const Tensor& embeddings) const {
    return ops.gru(edge_inputs, ops.apply(gru_state_, embeddings), embeddings);
  }

  // Equation 4, raised to the exponential that equation 5 normalises.
  Tensor attention(Ops& ops, const Tensor& messages) const {
    return ops.exp(ops.leaky_relu(ops.apply(f_a_, messages)));
  }

  // Equations 5 and 6: each node's embedding, from the messages sent to it. A leaf's is zero.
  Tensor embed(Ops& ops, const Tensor& messages, const Tensor& attention, const Ops::Index& receiver,
               size_t nodes) const {
    return ops.weighted_mean(messages, attention, receiver, nodes);
  }

  int width;
  Encoder<Ops> encoder;  // f_e

 private:
  Ops::Linear f_m_, gru_input_, gru_state_, f_a_;
};

// Equation 8's two sources of logits.
template <class Ops>
class PolicyNet {
 public:
  using Tensor = Ops::Tensor;

  PolicyNet(const Model& model, Ops::Parameters& parameters)
      : messages(model, parameters, "policy", true),
        actions(model.size("actions")),
        corrects_state(model.shape.contains("corrects_state")),
        r1_hidden_(parameters.linear("policy.f_r1.hidden", messages.width, messages.width)),
        r1_output_(parameters.linear("policy.f_r1.output", messages.width, 1, 0.1)),
        r2_hidden_(parameters.linear("policy.f_r2.hidden", messages.width, messages.width)),
        r2_output_(model, parameters, "policy.f_r2.output", actions, 0, 0.01) {}

  // [edges, width] to [edges, 1]: the logit of an action that has been expanded.
  Tensor expanded_logit(Ops& ops, const Tensor& edge_messages) const {
    return ops.apply(r1_output_, ops.apply_relu(r1_hidden_, edge_messages));
  }

  // [nodes, width] to [nodes, actions]: the logits of actions that have not.
  Tensor state_logits(Ops& ops, const States<Ops>& states, const Tensor& encoded) const {
    return r2_output_(ops, messages.encoder, states, ops.apply_relu(r2_hidden_, encoded));
  }

  MessageNet<Ops> messages;
  int actions;
  // Whether an expanded action's logit is added to the state's. In equation 8 it takes its place.
  bool corrects_state;

 private:
  Ops::Linear r1_hidden_, r1_output_, r2_hidden_;
  Head<Ops> r2_output_;
};

// Equation 7, conditioned on the budget.
template <class Ops>
class ValueNet {
 public:
  using Tensor = Ops::Tensor;

  ValueNet(const Model& model, Ops::Parameters& parameters)
      : messages(model, parameters, "value", false),
        hidden_(parameters.linear("value.f_v.hidden", messages.width + 1, messages.width)),
        output_(parameters.linear("value.f_v.output", messages.width, 1, 0.5)) {}

  // A root's message is equation 3 on an edge with zero features. `budgets` is [roots, 1], normalised.
  Tensor value(Ops& ops, const Tensor& root_messages, const Tensor& budgets) const {
    return ops.apply(output_, ops.apply_relu(hidden_, ops.join(root_messages, budgets)));
  }

  MessageNet<Ops> messages;

 private:
  Ops::Linear hidden_, output_;
};

}  // namespace coppice::nn
