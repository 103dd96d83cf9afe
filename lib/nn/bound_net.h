// The network of a learned bound, for either back end. It runs once an instance, and gives the numbers that
// pick a member of the domain's family of bounds. Nothing that it gives can make that bound unsound.
#pragma once

#include "nn/board_batch.h"
#include "nn/residual_blocks.h"

namespace coppice::nn {

template <class Ops>
class BoundNet {
 public:
  using Tensor = Ops::Tensor;

  BoundNet(const Model& model, Ops::Parameters& parameters) {
    const int channels = model.width("channels");
    stem_ = parameters.linear("stem", kStencil * BoardInput(model).columns(), channels);
    blocks_ = residual_blocks<Ops>(model, parameters, kStencil, 1);
    output_ = parameters.linear("output", channels, model.size("piece_kinds"), 0.1);
  }

  // [cells * kinds, 1]. It gathers where a trunk convolves, since a city need not be its neighbour's
  // neighbour.
  Tensor outputs(Ops& ops, const BoardBatch& batch) const {
    const auto neighbours = ops.index(batch.neighbours);
    const auto around = [&](const auto& layer, const Tensor& x) {
      return ops.apply_relu(layer, ops.gather(x, neighbours, kStencil));
    };
    Tensor x = around(stem_, ops.view(batch.planes, batch.columns()));
    for (const auto& [first, second] : blocks_) x = ops.relu(ops.add(x, ops.apply(second, around(first, x))));
    return ops.reshape(ops.apply(output_, x), 1);
  }

 private:
  static constexpr int kStencil = BoardFeatures::kStencil;

  Ops::Linear stem_;
  ResidualBlocks<Ops> blocks_;
  Ops::Linear output_;
};

}  // namespace coppice::nn
