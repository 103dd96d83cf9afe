// Adam on one flat vector. LibTorch's own keeps its state in a form that differs between versions, and
// makes several calls for each tensor, which is most of a step for networks this small.
#pragma once

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <vector>

#include "training/trainer.h"

namespace coppice::training {

class Adam {
 public:
  struct Step {
    double learning_rate;
    double max_gradient_norm;
    double weight_decay = 0;
  };

  // The parameters' moments start at `offset` in the saved state, if there is one, of which this is optimiser
  // `number`.
  Adam(std::vector<at::Tensor> parameters, const AdamState& saved, size_t offset, size_t number = 0);

  // The loss's gradient, flat. Several threads may call this at once.
  at::Tensor gradient(const at::Tensor& loss) const;

  void step(const at::Tensor& gradient, const Step& settings);

  // Throws DataError if any step has left the moments not finite.
  void check_finite() const;

  void append_to(AdamState& state) const;
  size_t size() const { return first_.numel(); }

 private:
  std::vector<at::Tensor> parameters_;
  at::Tensor flat_;  // the parameters are views of it
  at::Tensor first_;
  at::Tensor second_;
  uint64_t steps_;
};

}  // namespace coppice::training
