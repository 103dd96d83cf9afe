// The LibTorch back end: the operations of cpu_ops.h, with gradients, on any device.
// Never include this and a generated .pb.h in one file: the torch wheels carry their own protobuf headers.
#pragma once

#include <ATen/ATen.h>

#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "nn/items.h"
#include "nn/model.h"

namespace coppice::nn {

class BoardBatch;

class TorchOps {
 public:
  using Tensor = at::Tensor;
  using Index = at::Tensor;
  struct Linear {
    Tensor weight;  // [inputs, outputs]
    Tensor bias;    // [1, outputs]
  };

  // Makes a network's trainable layers, from the model's weights or, if it has none, at random.
  class Parameters {
   public:
    Parameters(const Model& model, at::Device device, Rng rng) : model_(model), device_(device), rng_(rng) {}
    Linear linear(const std::string& name, int inputs, int outputs, double gain = 1,
                  std::span<const float> bias = {});

    const std::vector<Tensor>& tensors() const { return tensors_; }
    std::vector<Weights> weights() const;

   private:
    Tensor add(const std::string& name, int rows, int columns, double deviation,
               std::span<const float> means);

    const Model& model_;
    at::Device device_;
    Rng rng_;
    std::vector<std::string> names_;
    std::vector<Tensor> tensors_;
  };

  // On the CPU, boards are copied by the host and convolved by the vector kernels. A GPU does both with
  // LibTorch's own operations, and those can also run hidden layers in bfloat16.
  enum class Style { kKernels, kPortable, kMixed };

  explicit TorchOps(at::Device device)
      : TorchOps(device, device.is_cpu() ? Style::kKernels : Style::kPortable) {}
  TorchOps(at::Device device, Style style) : device_(device), style_(style) {}
  Style style() const { return style_; }

  Tensor copy(std::span<const float> values, size_t columns) const;
  Tensor view(std::span<const float> values, size_t columns) const { return copy(values, columns); }
  Index index(std::span<const int32_t> values) const;

  Tensor apply(const Linear& layer, const Tensor& x) const;
  Tensor apply_relu(const Linear& layer, const Tensor& x) const { return apply(layer, x).relu_(); }
  static Tensor relu(const Tensor& x) { return at::relu(x); }
  static Tensor leaky_relu(const Tensor& x);
  static Tensor exp(const Tensor& x);
  static Tensor add(const Tensor& a, const Tensor& b) { return a + b; }
  static Tensor join(const Tensor& left, const Tensor& right) { return at::cat({left, right}, 1); }
  static Tensor reshape(const Tensor& x, int64_t columns) { return x.reshape({-1, columns}); }
  static Tensor gather(const Tensor& x, const Index& index, int64_t count);
  struct Boards {
    Tensor planes;
    // [rows * 9]. For the kernels they are 32 bits, and a wall is -1. Otherwise each is one more.
    Index stencils{};
    Index firsts{};  // [boards]: each one's first row
    // For attention, each board is padded to the largest with copies of its last cell, which no query sees.
    Index padded{};      // [boards * most]
    Index real{};        // [rows], among those
    Tensor penalties{};  // [boards, 1, 1, most]
  };
  Boards boards(const BoardBatch& batch) const;
  static Tensor convolve(const Linear& layer, const Tensor& x, const Boards& boards, bool relu = false);
  static Tensor spread(const Tensor& costs, const BoardBatch& batch);
  static Tensor mean_within(const Tensor& x, const Boards& boards);
  static Tensor attend_within(const Tensor& triples, const Boards& boards, int heads);
  static Tensor row_products(const Tensor& matrices, const Tensor& vectors);
  static Tensor gru(const Tensor& from_input, const Tensor& from_state, const Tensor& state);
  static Tensor weighted_mean(const Tensor& x, const Tensor& weights, const Index& group, size_t groups);
  Tensor sum_bags(const Tensor& x, const Bags& bags) const;
  Tensor attend(const Tensor& queries, const Tensor& keys_and_values, const Tensor& slopes,
                const Links& links) const;
  Tensor point(const Tensor& queries, const Tensor& keys, const Tensor& slopes, const Links& links) const;

 private:
  at::ScalarType hidden_type() const { return style_ == Style::kMixed ? at::kBFloat16 : at::kFloat; }
  Tensor board_planes(const BoardBatch& batch) const;

  at::Device device_;
  Style style_;
};

// Through pinned memory, so that the host goes on to the next batch without waiting for the device.
inline at::Tensor send(const at::Tensor& values, at::ScalarType type, at::Device device) {
  return at::empty(values.sizes(), at::dtype(type).pinned_memory(device.is_cuda()))
      .copy_(values)
      .to(device, /*non_blocking=*/true);
}

// The host's values, not copied.
template <class Value>
at::Tensor borrow(std::span<const Value> values) {
  return at::from_blob(const_cast<Value*>(values.data()), {std::ssize(values)}, at::dtype<Value>());
}

std::vector<float> to_floats(const at::Tensor& tensor);

// Work is split between threads above LibTorch, whose own threads would only compete with them.
void use_one_torch_thread();

// From --device: auto, cpu, cuda or cuda:N. Throws if the request cannot be met.
at::Device choose_device(const std::string& name);
// Whether the device is a GPU that computes in bfloat16.
bool has_bfloat16(at::Device device);

}  // namespace coppice::nn
