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

  explicit TorchOps(at::Device device) : device_(device) {}

  Tensor copy(std::span<const float> values, size_t columns) const;
  Tensor view(std::span<const float> values, size_t columns) const { return copy(values, columns); }
  Index index(std::span<const int32_t> values) const;

  static Tensor apply(const Linear& layer, const Tensor& x) { return at::addmm(layer.bias, x, layer.weight); }
  static Tensor apply_relu(const Linear& layer, const Tensor& x) { return apply(layer, x).relu_(); }
  static Tensor relu(const Tensor& x) { return at::relu(x); }
  static Tensor leaky_relu(const Tensor& x);
  static Tensor exp(const Tensor& x);
  static Tensor add(const Tensor& a, const Tensor& b) { return a + b; }
  static Tensor join(const Tensor& left, const Tensor& right) { return at::cat({left, right}, 1); }
  static Tensor reshape(const Tensor& x, int64_t columns) { return x.reshape({-1, columns}); }
  static Tensor gather(const Tensor& x, const Index& index, int64_t count);
  // Whole numbers of 32 bits choose the vector kernels, and those of 64 LibTorch's own.
  Index stencils(std::span<const int32_t> neighbours) const;
  static Tensor convolve(const Linear& layer, const Tensor& x, const Index& stencils, bool relu = false);
  Tensor mean_within(const Tensor& x, std::span<const int32_t> starts) const;
  Tensor attend_within(const Tensor& triples, std::span<const int32_t> starts, int heads) const;
  static Tensor row_products(const Tensor& matrices, const Tensor& vectors);
  static Tensor gru(const Tensor& from_input, const Tensor& from_state, const Tensor& state);
  static Tensor weighted_mean(const Tensor& x, const Tensor& weights, const Index& group, size_t groups);
  Tensor sum_bags(const Tensor& x, const Bags& bags) const;
  Tensor attend(const Tensor& queries, const Tensor& keys_and_values, const Tensor& slopes,
                const Links& links) const;
  Tensor point(const Tensor& queries, const Tensor& keys, const Tensor& slopes, const Links& links) const;

 private:
  at::Device device_;
};

std::vector<float> to_floats(const at::Tensor& tensor);

// Work is split between threads above LibTorch, whose own threads would only compete with them.
void use_one_torch_thread();

// From --device: auto, cpu, cuda or cuda:N. Throws if the request cannot be met.
at::Device choose_device(const std::string& name);

}  // namespace coppice::nn
