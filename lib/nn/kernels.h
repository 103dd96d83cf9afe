// The vector code behind CpuOps, for the best instruction set that this processor has.
#pragma once

#include <limits>

#include "core/features.h"
#include "nn/cpu_ops.h"

namespace coppice::nn {

// The floats in the widest vector used. Storage for a Matrix is a whole number of such groups.
inline constexpr size_t kGroup = Model::kWidthStep;
inline constexpr size_t kStencil = BoardFeatures::kStencil;
inline constexpr float kNoFloor = -std::numeric_limits<float>::infinity();

struct Kernels {
  void (*linear)(const PackedLinear& layer, Matrix x, Matrix y, float floor);  // no output is below the floor
  void (*convolve)(const PackedLinear& layer, Matrix x, CpuOps::Index stencils, Matrix y, float floor);
  // From the gradients of a convolution's outputs. `weights` is [9 * inputs, outputs], and not packed.
  void (*add_convolution_gradient)(Matrix x, CpuOps::Index stencils, Matrix gradients, Matrix weights);
  void (*attend_to_all)(Matrix triples, size_t heads, Matrix y);
  void (*unary)(Unary function, Matrix x, Matrix y);
  void (*gru)(Matrix from_input, Matrix from_state, Matrix state, Matrix y);
  void (*weighted_mean)(Matrix x, Matrix weights, CpuOps::Index group, Matrix totals, Matrix y);
  void (*attend)(Matrix queries, Matrix keys_and_values, Matrix slopes, const Links& links, Matrix scores,
                 Matrix y);
  void (*point)(Matrix queries, Matrix keys, Matrix slopes, const Links& links, Matrix y);
  void (*sum_rows)(const float* x, size_t columns, CpuOps::Index rows, float* sum);  // of whole groups
};

const Kernels& kernels();

}  // namespace coppice::nn
