// The baselines' network, which sees one state and no tree: two hidden layers, for either back end.
#pragma once

#include <string>
#include <string_view>

#include "nn/model.h"

namespace coppice::nn {

// Model-free PPO has one for the policy and one for the value.
inline constexpr std::string_view kStatePolicyNetwork = "state-policy";
// AlphaZero has one, whose outputs are the logits and then the value.
inline constexpr std::string_view kAlphaZeroNetwork = "alphazero";

template <class Ops>
class StateNet {
 public:
  using Tensor = typename Ops::Tensor;

  StateNet(const Model& model, typename Ops::Parameters& parameters, const std::string& name, int outputs)
      : first_(parameters.linear(name + ".first", model.size("observation"), model.width("width"))),
        second_(parameters.linear(name + ".second", model.width("width"), model.width("width"))),
        output_(parameters.linear(name + ".output", model.width("width"), outputs, 0.02)) {}

  Tensor operator()(Ops& ops, const Tensor& observations) const {
    return ops.apply(output_, ops.relu(ops.apply(second_, ops.relu(ops.apply(first_, observations)))));
  }

 private:
  typename Ops::Linear first_, second_, output_;
};

}  // namespace coppice::nn
