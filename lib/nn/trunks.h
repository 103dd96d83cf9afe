// The layers that turn a board's planes into a vector for each cell, for either back end. Only open cells
// are computed: a wall is a zero input to its neighbours.
#pragma once

#include <string>
#include <vector>

#include "nn/board_batch.h"
#include "nn/residual_blocks.h"

namespace coppice::nn {

inline constexpr bool kRelu = true;

// A 3x3 convolution, and residual blocks of two more.
template <class Ops>
class ResidualTrunk {
 public:
  using Tensor = Ops::Tensor;

  ResidualTrunk(const Model& model, Ops::Parameters& parameters) {
    constexpr int kStencil = BoardFeatures::kStencil;
    const int channels = model.width("channels");
    stem_ = parameters.linear("stem", kStencil * BoardInput(model).columns(), channels);
    blocks_ = residual_blocks<Ops>(model, parameters, kStencil, kStencil);
  }

  Tensor cells(Ops& ops, const Ops::Boards& boards) const {
    Tensor x = ops.convolve(stem_, boards.planes, boards, kRelu);
    for (const auto& [first, second] : blocks_)
      x = ops.relu(ops.add(x, ops.convolve(second, ops.convolve(first, x, boards, kRelu), boards)));
    return x;
  }

 private:
  Ops::Linear stem_;
  ResidualBlocks<Ops> blocks_;
};

// CoAt (Chrestien et al., 2022): convolutions, and then blocks whose convolution gives each cell a query, a
// key and a value for attention over its board. The input, position code included, joins every layer again.
template <class Ops>
class AttentionTrunk {
 public:
  using Tensor = Ops::Tensor;
  static constexpr int kHeads = 2;

  AttentionTrunk(const Model& model, Ops::Parameters& parameters) {
    const int channels = model.width("channels");
    if (channels % (kHeads * Model::kWidthStep) != 0)
      throw DataError("coat's channels are not a multiple of {}", kHeads * Model::kWidthStep);
    const int inputs = BoardInput(model).columns();
    const auto layer = [&](const std::string& name, int index, int before, int outputs, double gain) {
      return parameters.linear(name + std::to_string(index), BoardFeatures::kStencil * (before + inputs),
                               outputs, gain);
    };
    for (int i = 0; i < model.size("layers"); ++i)
      layers_.push_back(layer("layer", i, i == 0 ? 0 : channels, channels, 1));
    for (int i = 0; i < model.size("blocks"); ++i)
      blocks_.push_back(layer("block", i, channels, 3 * channels, 0.5));
  }

  Tensor cells(Ops& ops, const Ops::Boards& boards) const {
    const Tensor input = boards.planes;
    Tensor x = ops.convolve(layers_[0], input, boards, kRelu);
    for (size_t i = 1; i < layers_.size(); ++i)
      x = ops.convolve(layers_[i], ops.join(x, input), boards, kRelu);
    for (const auto& block : blocks_) {
      const Tensor triples = ops.convolve(block, ops.join(x, input), boards);
      x = ops.relu(ops.add(x, ops.attend_within(triples, boards, kHeads)));
    }
    return x;
  }

 private:
  std::vector<typename Ops::Linear> layers_;
  std::vector<typename Ops::Linear> blocks_;
};

}  // namespace coppice::nn
