#pragma once

#include <vector>

#include "core/features.h"
#include "nn/cpu_ops.h"
#include "nn/incremental_net.h"

namespace coppice::nn {

// The incremental network as search runs it: a table once, then a few vector sums for each child.
class IncrementalGuide : public Guide {
 public:
  IncrementalGuide(const IncrementalNet<CpuOps>& net, const BoardFeatures& features);

  void estimate(const PieceBatch& batch, std::span<float> costs_to_go) override;

 private:
  const IncrementalNet<CpuOps>& net_;
  CpuOps ops_;
  size_t width_;
  std::vector<float> table_;  // [piece, width]
};

}  // namespace coppice::nn
