// Networks on a GPU, for the tools that search. LibTorch is loaded as a module when it is wanted, since
// linking it would add half a second to the start of every tool.
#pragma once

#include <memory>
#include <string>

#include "nn/board_batch.h"
#include "nn/cpu_ops.h"

namespace coppice::nn {

// A heuristic network on some back end. Several threads may use it at once.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  // Appends each state's correction, in units of cost.
  virtual void evaluate(const BoardBatch& batch, std::vector<float>& corrections) const = 0;
  // The rows of a batch past which it gains nothing.
  virtual size_t full_rows() const = 0;
};

class Accelerator {
 public:
  virtual ~Accelerator() = default;
  virtual std::unique_ptr<Evaluator> evaluator(const Model& model) const = 0;
  virtual RemoteLayer layer(const Weights& weights, const Weights& bias) const = 0;
};

// The device is auto, cpu, cuda or cuda:N. With auto and no GPU this gives null. Throws DataError if the
// device cannot be used.
std::unique_ptr<Accelerator> load_accelerator(const std::string& device);
// The module's entry.
extern "C" Accelerator* coppice_new_accelerator(const std::string& device);

// Null for cpu, and for auto unless the network is large.
std::unique_ptr<Accelerator> accelerator_for(const std::string& device, bool is_large);

// While the evaluator is busy, the batches that other searches bring are gathered into its next one.
std::unique_ptr<Evaluator> gathering(std::unique_ptr<Evaluator> evaluator);

// A planner keeps its trees on the host, so only layers that are worth the trip there and back are sent.
bool has_wide_layers(const Model& model);
// The accelerator must outlive the building of the network.
Offload wide_layers_on(const Accelerator& accelerator);

}  // namespace coppice::nn
