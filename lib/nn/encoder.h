// How every planning network reads a state and scores its actions, for either back end. A plain vector goes
// through one layer, and a state over items through the attention model.
#pragma once

#include <optional>

#include "nn/item_net.h"

namespace coppice::nn {

template <class Ops>
class Encoder {
 public:
  using Tensor = Ops::Tensor;

  Encoder(const Model& model, Ops::Parameters& parameters, const std::string& name, bool decodes)
      : observation_size_(model.size("observation")) {
    if (sees_items(model)) {
      items_.emplace(model, parameters, name, decodes);
    } else {
      layer_ = parameters.linear(name, model.size("observation"), model.width("width"));
    }
  }

  // Empty for plain vectors.
  ItemTable<Ops> table(Ops& ops, const Items& items) const {
    return items_ ? items_->table(ops, items) : ItemTable<Ops>{};
  }

  // [states, width]
  Tensor operator()(Ops& ops, const States<Ops>& states) const {
    return items_ ? items_->encode(ops, states)
                  : ops.apply_relu(layer_, ops.view(states.observations, observation_size_));
  }

  // Null for plain vectors.
  const ItemNet<Ops>* items() const { return items_ ? &*items_ : nullptr; }

 private:
  size_t observation_size_;
  std::optional<ItemNet<Ops>> items_;
  Ops::Linear layer_;
};

// From a hidden layer to `logits` for the actions, if any, and then `values` more outputs.
template <class Ops>
class Head {
 public:
  using Tensor = Ops::Tensor;

  Head(const Model& model, Ops::Parameters& parameters, const std::string& name, int logits, int values,
       double gain)
      : points_(logits > 0 && sees_items(model)), outputs_((points_ ? 0 : logits) + values) {
    if (outputs_ > 0) layer_ = parameters.linear(name, model.width("width"), outputs_, gain);
  }

  Tensor operator()(Ops& ops, const Encoder<Ops>& encoder, const States<Ops>& states,
                    const Tensor& hidden) const {
    if (!points_) return ops.apply(layer_, hidden);
    const Tensor logits = encoder.items()->logits(ops, states, hidden);
    return outputs_ == 0 ? logits : ops.join(logits, ops.apply(layer_, hidden));
  }

 private:
  bool points_;
  int outputs_;
  Ops::Linear layer_;
};

}  // namespace coppice::nn
