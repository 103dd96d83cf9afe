// Heuristic networks as search runs them.
#pragma once

#include <memory>
#include <string>

#include "nn/accelerator.h"

namespace coppice::nn {

// Whether the network is worth a GPU, and worth waiting for a batch of states.
bool is_large(const Model& model);

// The device is auto, cpu, cuda or cuda:N. The incremental and recurrent networks always run on the CPU, and
// with auto so does any other that is not large. Throws DataError if the weights do not fit.
GuideMaker make_guides(const Model& model, const std::string& device);

// From a model of train-heuristic --admissible.
BoundChooser make_bound(const Model& model);

}  // namespace coppice::nn
