// The baselines' network, which sees one state and no tree: two hidden layers, for either back end.
#pragma once

#include <string>
#include <string_view>

#include "nn/encoder.h"

namespace coppice::nn {

// Model-free PPO has one for the policy and one for the value.
inline constexpr std::string_view kStatePolicyNetwork = "state-policy";
// AlphaZero has one, whose outputs are the logits and then the value.
inline constexpr std::string_view kAlphaZeroNetwork = "alphazero";

template <class Ops>
class StateNet {
 public:
  using Tensor = Ops::Tensor;

  StateNet(const Model& model, Ops::Parameters& parameters, const std::string& name, int logits, int values)
      : encoder(model, parameters, name + ".first", logits > 0),
        second_(parameters.linear(name + ".second", model.width("width"), model.width("width"))),
        output_(model, parameters, name + ".output", logits, values, 0.02) {}

  // [states, logits + values]
  Tensor operator()(Ops& ops, const States<Ops>& states) const {
    return output_(ops, encoder, states, ops.apply_relu(second_, encoder(ops, states)));
  }

  Encoder<Ops> encoder;

 private:
  Ops::Linear second_;
  Head<Ops> output_;
};

}  // namespace coppice::nn
