#pragma once

#include <array>
#include <string>
#include <vector>

#include "nn/model.h"

namespace coppice::nn {

template <class Ops>
using ResidualBlocks = std::vector<std::array<typename Ops::Linear, 2>>;

// The two layers of each of a model's blocks. Each layer reads the channels of so many cells.
template <class Ops>
ResidualBlocks<Ops> residual_blocks(const Model& model, typename Ops::Parameters& parameters, int first_cells,
                                    int second_cells) {
  const int channels = model.width("channels");
  ResidualBlocks<Ops> blocks;
  for (int block = 0; block < model.size("blocks"); ++block) {
    const std::string name = "block" + std::to_string(block);
    blocks.push_back({parameters.linear(name + ".first", first_cells * channels, channels),
                      parameters.linear(name + ".second", second_cells * channels, channels, 0.3)});
  }
  return blocks;
}

}  // namespace coppice::nn
