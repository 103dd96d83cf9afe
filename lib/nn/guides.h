// Heuristic networks as search runs them.
#pragma once

#include <memory>
#include <string>

#include "nn/board_batch.h"

namespace coppice::nn {

// A network on some back end. Several threads may use it at once.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  // Appends each state's correction, in units of cost.
  virtual void evaluate(const BoardBatch& batch, std::vector<float>& corrections) const = 0;
  // The rows of a batch past which it gains nothing.
  virtual size_t full_rows() const = 0;
};

// Whether the network is worth a GPU, and worth waiting for a batch of states.
bool is_large(const Model& model);

// The device is auto, cpu, cuda or cuda:N. The incremental network always runs on the CPU, and with auto
// so does any other that is not large. Throws DataError if the weights do not fit.
GuideMaker make_guides(const Model& model, const std::string& device);

// On LibTorch, which this loads: linking it would add half a second to the start of every tool.
std::unique_ptr<Evaluator> load_torch_evaluator(const Model& model, const std::string& device);

// That module's entry. With auto and no GPU it gives null.
extern "C" Evaluator* coppice_new_evaluator(const Model& model, const std::string& device);

}  // namespace coppice::nn
