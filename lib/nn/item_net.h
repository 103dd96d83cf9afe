// The attention encoder and decoder of Kool, van Hoof and Welling (2019), for either back end.
//
// The encoder runs once an instance. No weight depends on the number of items, and each item attends to its
// nearest few, so the work is linear in that number. Every score falls with distance, at a learned slope.
#pragma once

#include <string>
#include <vector>

#include "nn/items.h"
#include "nn/model.h"

namespace coppice::nn {

inline bool sees_items(const Model& model) { return model.shape.contains("item_features"); }

// What the encoder made of some instances' items.
template <class Ops>
struct ItemTable {
  Ops::Tensor roles;            // [items * 3, width]: as the first, the current, and an action's item
  Ops::Tensor queries;          // [items, item width], as the current item
  Ops::Tensor keys_and_values;  // [items, 2 * item width], for the glimpse
  Ops::Tensor targets;          // [items, item width], for the logits
};

// States for a network to read.
template <class Ops>
struct States {
  std::span<const float> observations;   // [states, observation size]
  std::span<const int32_t> first_items;  // [states]: where its instance starts in the table, if there is one
  ItemTable<Ops> table{};
};

template <class Ops>
class ItemNet {
 public:
  using Tensor = Ops::Tensor;
  using Linear = Ops::Linear;

  // Only a network that chooses actions has a decoder.
  ItemNet(const Model& model, Ops::Parameters& parameters, const std::string& name, bool decodes)
      : features_(model.size("item_features")),
        actions_(model.size("actions")),
        width_(model.width("width")),
        decodes_(decodes) {
    const int wide = model.width("item_width");
    const int heads = wide / kHeadWidth;
    std::vector<float> slopes(heads);
    for (int head = 0; head < heads; ++head) slopes[head] = static_cast<float>(head % 4 * 2);
    const auto attention = [&](const std::string& part) {
      return Attention{parameters.linear(part + ".query", wide, wide, 0.5),
                       parameters.linear(part + ".key_and_value", wide, 2 * wide, 0.7),
                       parameters.linear(part + ".slope", wide, heads, 0.1, slopes),
                       parameters.linear(part + ".output", wide, wide, 0.3)};
    };
    input_ = parameters.linear(name + ".input", features_, wide, 0.7);
    for (int layer = 0; layer < model.size("item_layers"); ++layer) {
      const std::string part = name + ".layer" + std::to_string(layer);
      layers_.push_back({attention(part), parameters.linear(part + ".hidden", wide, 2 * wide),
                         parameters.linear(part + ".feed", 2 * wide, wide, 0.2)});
    }
    roles_ = parameters.linear(name + ".roles", wide, kRoles * width_, 0.15);
    values_ = parameters.linear(name + ".values", ItemObservation::kValues, width_, 0.5);
    if (!decodes) return;
    context_ = parameters.linear(name + ".context", width_, wide, 0.3);
    glimpse_ = attention(name + ".glimpse");
    targets_ = parameters.linear(name + ".targets", wide, wide, 0.02);
    slope_ = parameters.linear(name + ".slope", wide, 1, 0.1, std::vector{kFirstSlope});
  }

  ItemTable<Ops> table(Ops& ops, const Items& items) const {
    Tensor x = ops.apply(input_, ops.copy(items.features, features_));
    for (const auto& [attention, hidden, feed] : layers_) {
      x = attend(ops, attention, x, ops.apply(attention.query, x), ops.apply(attention.key_and_value, x),
                 items.neighbours);
      x = ops.add(x, ops.apply(feed, ops.apply_relu(hidden, x)));
    }
    const Tensor roles = ops.reshape(ops.apply(roles_, x), width_);
    if (!decodes_) return {roles, {}, {}, {}};
    return {roles, ops.apply(glimpse_.query, x), ops.apply(glimpse_.key_and_value, x),
            ops.apply(targets_, x)};
  }

  // [states, width]: the decoder's context. The sum over the actions' items stands for the graph's embedding.
  Tensor encode(Ops& ops, const States<Ops>& states) const {
    Bags bags;
    std::vector<float> values;
    for (size_t row = 0; row < states.first_items.size(); ++row) {
      const std::span<const float> seen = observation(states, row);
      values.insert(values.end(), seen.begin(), seen.begin() + ItemObservation::kValues);
      for (size_t i = ItemObservation::kFirst; i < ItemObservation::distances_at(actions_) && seen[i] >= 0;
           ++i) {
        bags.rows.push_back((states.first_items[row] + static_cast<int32_t>(seen[i])) * kRoles +
                            std::min(static_cast<int32_t>(i - ItemObservation::kFirst), kRoles - 1));
      }
      bags.starts.push_back(static_cast<int32_t>(bags.rows.size()));
    }
    return ops.relu(ops.add(ops.sum_bags(states.table.roles, bags),
                            ops.apply(values_, ops.copy(values, ItemObservation::kValues))));
  }

  // [states, width] to [states, actions]: one glimpse of the actions' items, then a score for each.
  Tensor logits(Ops& ops, const States<Ops>& states, const Tensor& contexts) const {
    Links links{actions_, {}, {}};
    std::vector<int32_t> current;
    for (size_t row = 0; row < states.first_items.size(); ++row) {
      const std::span<const float> seen = observation(states, row);
      const int32_t first = states.first_items[row];
      current.push_back(first + static_cast<int32_t>(seen[ItemObservation::kCurrent]));
      for (const float item : seen.subspan(ItemObservation::kTargets, actions_))
        links.items.push_back(item < 0 ? -1 : first + static_cast<int32_t>(item));
      links.distances.append_range(seen.last(actions_));
    }
    const Tensor query =
        ops.add(ops.gather(states.table.queries, ops.index(current), 1), ops.apply(context_, contexts));
    const Tensor glimpse = attend(ops, glimpse_, query, query, states.table.keys_and_values, links);
    return ops.point(glimpse, states.table.targets, ops.apply(slope_, glimpse), links);
  }

 private:
  static constexpr int32_t kRoles = 3;
  static constexpr float kFirstSlope = 8;  // untrained, it prefers what is near

  struct Attention {
    Linear query, key_and_value, slope, output;
  };
  struct Layer {
    Attention attention;
    Linear hidden, feed;
  };

  static Tensor attend(Ops& ops, const Attention& layer, const Tensor& x, const Tensor& queries,
                       const Tensor& keys_and_values, const Links& links) {
    return ops.add(
        x, ops.apply(layer.output, ops.attend(queries, keys_and_values, ops.apply(layer.slope, x), links)));
  }

  std::span<const float> observation(const States<Ops>& states, size_t row) const {
    const size_t size = ItemObservation::size(actions_);
    return states.observations.subspan(row * size, size);
  }

  int features_;
  size_t actions_;
  int width_;
  bool decodes_;
  Linear input_, roles_, values_, context_, targets_, slope_;
  std::vector<Layer> layers_;
  Attention glimpse_;
};

}  // namespace coppice::nn
