// The vector back end: the operations that networks are written in, for inference on one thread.
// torch_ops.h supplies the same list for training.
//
// Every row is computed by the same instructions wherever it is in a batch, so results never depend on
// how work was grouped. Outputs come from an arena that reset() recycles, so steady use allocates nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/features.h"
#include "nn/items.h"
#include "nn/model.h"

namespace coppice::nn {

class BoardBatch;

struct Matrix {
  float* data = nullptr;
  size_t rows = 0;
  size_t columns = 0;

  std::span<float> row(size_t index) const { return {data + index * columns, columns}; }
};

// A layer that runs elsewhere. Several threads may call it at once.
using RemoteLayer = std::function<void(Matrix x, Matrix y, bool relu)>;

// y = x W + b. Columns in whole groups of 16 are kept as [group, input, 16], and the rest as [column, input].
struct PackedLinear {
  size_t inputs = 0;
  size_t outputs = 0;
  std::vector<float> weights;
  std::vector<float> bias;
  RemoteLayer remote;  // in place of those
};

// Gives the layers that it will run, and an empty one for the rest.
using Offload = std::function<RemoteLayer(const Weights& weights, const Weights& bias)>;

// From weights that are [inputs, outputs].
PackedLinear pack(std::span<const float> weights, std::span<const float> bias);

enum class Unary { kRelu, kLeakyRelu, kExp };

class CpuOps {
 public:
  using Tensor = Matrix;
  using Index = std::span<const int32_t>;
  using Linear = PackedLinear;

  // Gives a network its layers from a model. The gain and the first bias only matter to a back end that
  // initialises.
  class Parameters {
   public:
    explicit Parameters(const Model& model, Offload offload = {})
        : model_(model), offload_(std::move(offload)) {}
    Linear linear(const std::string& name, int inputs, int outputs, double gain = 1,
                  std::span<const float> bias = {}) const;

   private:
    const Model& model_;
    Offload offload_;
  };

  // Not initialised. Valid until reset().
  Matrix matrix(size_t rows, size_t columns);
  Matrix copy(std::span<const float> values, size_t columns);
  // For a layer or join() to read, and no copy.
  static Matrix view(std::span<const float> values, size_t columns) {
    return {const_cast<float*>(values.data()), values.size() / columns, columns};
  }
  static Index index(std::span<const int32_t> values) { return values; }
  // Until the next call, the check comes before each large matrix.
  void reset(LimitCheck check = {});
  size_t bytes() const;

  Matrix apply(const Linear& layer, Matrix x);
  Matrix apply_relu(const Linear& layer, Matrix x);
  Matrix relu(Matrix x);
  Matrix leaky_relu(Matrix x);
  Matrix exp(Matrix x);
  Matrix add(Matrix a, Matrix b);
  Matrix join(Matrix left, Matrix right);
  static Matrix reshape(Matrix x, size_t columns) { return {x.data, x.rows * x.columns / columns, columns}; }

  // Row i of the result is rows index[i * count] to index[i * count + count - 1] of x, side by side.
  // An index of -1 gives zeros.
  Matrix gather(Matrix x, Index index, size_t count);

  // A batch's rows. Valid until reset() or the next call.
  struct Boards {
    Matrix planes;
    Index stencils;  // each cell's neighbours, as in BoardFeatures
    Index starts;    // rows starts[i] to before starts[i + 1] are board i
  };
  Boards boards(const BoardBatch& batch);
  // A 3x3 convolution over cells.
  Matrix convolve(const Linear& layer, Matrix x, const Boards& boards, bool relu = false);
  // The layer of spread.h.
  Matrix spread(Matrix costs, const BoardBatch& batch);
  // Each board's mean.
  Matrix mean_within(Matrix x, const Boards& boards);
  // Scaled dot-product attention of each row to its own board. A row of `triples` is [query, key, value].
  Matrix attend_within(Matrix triples, const Boards& boards, int heads);
  // Each row of `matrices` is a matrix with as many columns as `vectors`. Gives its product with that row's
  // vector.
  Matrix row_products(Matrix matrices, Matrix vectors);

  // The GRU's update of `state`, from the products [reset, update, candidate] of its input and of `state`.
  Matrix gru(Matrix from_input, Matrix from_state, Matrix state);

  // For each of `groups`, the mean of the rows that `group` sends to it, by the one-column positive
  // weights. A group without rows is zero.
  Matrix weighted_mean(Matrix x, Matrix weights, Index group, size_t groups);

  Matrix sum_bags(Matrix x, const Bags& bags);

  // Attention with heads of kHeadWidth columns. Each query attends to its linked items, by the scaled dot
  // product less the head's slope times the distance. A query with no links gives zeros.
  Matrix attend(Matrix queries, Matrix keys_and_values, Matrix slopes, const Links& links);

  // [rows, links]: each query's scaled dot product with its linked keys, clipped by tanh to kLargestScore,
  // less the slope times the distance. Unused places have no meaning.
  Matrix point(Matrix queries, Matrix keys, Matrix slopes, const Links& links);

 private:
  Matrix map(Unary function, Matrix x);
  Matrix product(const Linear& layer, Matrix x, bool relu);

  std::vector<std::vector<float>> blocks_;
  LimitCheck check_;
  size_t block_ = 0;
  size_t used_ = 0;
  std::vector<int32_t> stencils_;
};

inline constexpr float kLargestScore = 10;
inline constexpr float kLeakySlope = 0.01F;
inline constexpr float kLargestExponent = 60;  // exp() clamps its argument to plus or minus this

}  // namespace coppice::nn
