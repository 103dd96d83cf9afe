// The learned expansion policy, for either back end. At each node of a descent it chooses the action to
// follow.
//
// Equation 10 adds two fixed terms for each action. Here there are more terms, and a network sets their
// weights, and a bias for each action, from the path above the node and from the rest of the tree.
#pragma once

#include <array>

#include "nn/model.h"
#include "nn/tree_nets.h"

namespace coppice::nn {

// The terms are the tree policy's probability; of the subtree, whether there is one, its share of the visits,
// its endings, its height and its best reward; and whether the action repeats the one above.
// planning/learned_expansion.cpp computes all the inputs.
inline constexpr int kExpansionTerms = 7;
inline constexpr int kTreeSummarySize = 8;
constexpr int expansion_context_size(int actions) {
  return 2 * edge_feature_count(actions) + kTreeSummarySize;
}

inline bool has_learned_expansion(const Model& model) { return model.shape.contains("expansion_width"); }

template <class Ops>
class ExpansionNet {
 public:
  using Tensor = Ops::Tensor;

  ExpansionNet(const Model& model, Ops::Parameters& parameters)
      : hidden_(parameters.linear("expansion.hidden", expansion_context_size(model.size("actions")),
                                  model.width("expansion_width"))),
        bias_(
            parameters.linear("expansion.bias", model.width("expansion_width"), model.size("actions"), 0.01)),
        weights_(parameters.linear("expansion.weights", model.width("expansion_width"), kExpansionTerms, 0.01,
                                   first_weights(model))) {}

  // [choices, context size] and [choices, actions * terms] to [choices, actions].
  Tensor logits(Ops& ops, const Tensor& context, const Tensor& terms) const {
    const Tensor hidden = ops.apply_relu(hidden_, context);
    return ops.add(ops.apply(bias_, hidden), ops.row_products(terms, ops.apply(weights_, hidden)));
  }

 private:
  // Untrained, it tends to follow a line that is already expanded until that line ends. Shallow trees seldom
  // show what an action leads to, and so would give it little to learn from.
  static std::array<float, kExpansionTerms> first_weights(const Model& model) {
    return {0, 2, 0, -4, 0, 0, static_cast<float>(model.number("persistence"))};
  }

  Ops::Linear hidden_, bias_, weights_;
};

}  // namespace coppice::nn
