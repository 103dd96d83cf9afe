// The incremental heuristic network, for either back end.
//
// Convolutions run once an instance, over what never changes, and give a vector for each piece on each
// cell. A state is the sum of its pieces' vectors, which a move updates in place. A small tail turns the
// sum into a non-negative correction to an admissible estimate. No weight depends on the board's size.
// Only open cells are computed: a wall is a zero input to its neighbours.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/features.h"
#include "nn/model.h"

namespace coppice::nn {

inline constexpr std::string_view kIncrementalNetwork = "incremental";

// What the tail is told besides the sum.
inline constexpr int kContextSize = 2;
inline std::array<float, kContextSize> state_context(float base, size_t pieces) {
  return {base / 16, static_cast<float>(pieces) / 8};
}

template <class Ops>
class IncrementalNet {
 public:
  using Tensor = typename Ops::Tensor;

  IncrementalNet(const Model& model, typename Ops::Parameters& parameters)
      : planes_(model.size("planes")),
        kinds_(model.size("piece_kinds")),
        embedding_(model.width("embedding")),
        cost_scale_(static_cast<float>(model.number("cost_scale"))) {
    const int channels = model.width("channels");
    const int tail = model.width("tail");
    stem_ = parameters.linear("stem", kStencil * planes_, channels);
    for (int block = 0; block < model.size("blocks"); ++block) {
      const std::string name = "block" + std::to_string(block);
      blocks_.push_back({parameters.linear(name + ".first", kStencil * channels, channels),
                         parameters.linear(name + ".second", kStencil * channels, channels, 0.3)});
    }
    pieces_ = parameters.linear("pieces", channels, kinds_ * embedding_, 0.3);
    context_ = parameters.linear("context", kContextSize, embedding_, 0.3);
    hidden_ = parameters.linear("hidden", embedding_, tail);
    output_ = parameters.linear("output", tail, 1, 0.03);
  }

  // [cells, planes] and [cells * 9] to [cells * kinds, embedding]: one row for each Piece.
  Tensor piece_table(Ops& ops, const Tensor& planes, const typename Ops::Index& neighbours) const {
    const auto convolve = [&](const typename Ops::Linear& layer, const Tensor& x) {
      return ops.apply(layer, ops.gather(x, neighbours, kStencil));
    };
    Tensor x = ops.relu(convolve(stem_, planes));
    for (const auto& [first, second] : blocks_)
      x = ops.relu(ops.add(x, convolve(second, ops.relu(convolve(first, x)))));
    return ops.reshape(ops.apply(pieces_, x), embedding_);
  }

  // [states, embedding] and [states, kContextSize] to [states, 1], in units of cost_scale().
  // Search takes a negative value as zero. Training does not, since a network whose outputs had all
  // been pushed below such a floor would have no gradient to come back by.
  Tensor correction(Ops& ops, const Tensor& sums, const Tensor& context) const {
    const Tensor x = ops.relu(ops.add(sums, ops.apply(context_, context)));
    return ops.apply(output_, ops.apply_relu(hidden_, x));
  }

  float cost_scale() const { return cost_scale_; }

  void check_fits(const BoardFeatures& features) const {
    if (features.channels != planes_ || features.piece_kinds != kinds_) {
      throw DataError("the network takes {} planes and {} kinds of piece, and the instance has {} and {}",
                      planes_, kinds_, features.channels, features.piece_kinds);
    }
  }

 private:
  static constexpr int kStencil = BoardFeatures::kStencil;
  int planes_;
  int kinds_;
  int embedding_;
  float cost_scale_;
  typename Ops::Linear stem_;
  std::vector<std::array<typename Ops::Linear, 2>> blocks_;
  typename Ops::Linear pieces_;
  typename Ops::Linear context_;
  typename Ops::Linear hidden_;
  typename Ops::Linear output_;
};

}  // namespace coppice::nn
