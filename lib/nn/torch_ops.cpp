#include "nn/torch_ops.h"

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <cmath>
#include <cstdlib>

#include "nn/cpu_ops.h"

namespace coppice::nn {
namespace {

// Links without the places that no row uses. The others' unused places name item 0.
struct Linked {
  Linked(const TorchOps& ops, const Links& links) {
    constexpr float kUnused = -1e9F;
    for (size_t i = 0; i < links.items.size(); ++i) {
      if (links.items[i] >= 0) count = std::max(count, static_cast<int64_t>(i % links.count) + 1);
    }
    std::vector<int32_t> kept;
    std::vector<float> values;
    for (size_t first = 0; first < links.items.size(); first += links.count) {
      for (size_t i = first; i < first + count; ++i) {
        kept.push_back(std::max(links.items[i], 0));
        values.insert(values.end(), {links.distances[i], links.items[i] < 0 ? kUnused : 0});
      }
    }
    items = ops.index(kept);
    const at::Tensor pairs = ops.copy(values, 2);
    distances = pairs.select(1, 0).view({-1, count});
    penalties = pairs.select(1, 1).view({-1, count});
  }

  // [rows, count, columns]
  at::Tensor rows_of(const at::Tensor& x) const {
    return x.index_select(0, items).view({-1, count, x.size(1)});
  }

  int64_t count = 1;
  at::Tensor items;
  at::Tensor distances;  // [rows, count]
  at::Tensor penalties;
};

}  // namespace

TorchOps::Linear TorchOps::Parameters::linear(const std::string& name, int inputs, int outputs, double gain,
                                              std::span<const float> bias) {
  return {add(name + ".weight", inputs, outputs, gain * std::sqrt(2.0 / inputs), {}),
          add(name + ".bias", 1, outputs, 0, bias)};
}

// Drawn here, not by torch, so that a seed gives the same network on every device and version.
at::Tensor TorchOps::Parameters::add(const std::string& name, int rows, int columns, double deviation,
                                     std::span<const float> means) {
  std::vector<float> values(static_cast<size_t>(rows) * columns);
  if (model_.weights.empty()) {
    for (float& value : values) value = static_cast<float>(deviation) * rng_.normal_pair().first;
    for (size_t i = 0; i < means.size(); ++i) values[i] += means[i];
  } else {
    values = model_.find(name, rows, columns).values;
  }
  names_.push_back(name);
  return tensors_.emplace_back(TorchOps(device_).copy(values, columns).requires_grad_());
}

std::vector<Weights> TorchOps::Parameters::weights() const {
  std::vector<Weights> all;
  for (size_t i = 0; i < tensors_.size(); ++i) {
    const Tensor& tensor = tensors_[i];
    all.push_back(
        {names_[i], static_cast<int>(tensor.size(0)), static_cast<int>(tensor.size(1)), to_floats(tensor)});
  }
  return all;
}

at::Tensor TorchOps::copy(std::span<const float> values, size_t columns) const {
  return send(borrow(values), at::kFloat, device_)
      .view({static_cast<int64_t>(values.size() / columns), static_cast<int64_t>(columns)});
}

at::Tensor TorchOps::index(std::span<const int32_t> values) const {
  return send(borrow(values), at::kLong, device_);
}

// An output layer is narrow, and stays in float32.
at::Tensor TorchOps::apply(const Linear& layer, const Tensor& x) const {
  if (style_ != Style::kMixed) return at::addmm(layer.bias, x, layer.weight);
  const at::ScalarType type = layer.weight.size(1) >= Model::kWidthStep ? hidden_type() : at::kFloat;
  return at::addmm(layer.bias.to(type), x.to(type), layer.weight.to(type));
}

at::Tensor TorchOps::leaky_relu(const Tensor& x) { return at::leaky_relu(x, kLeakySlope); }

at::Tensor TorchOps::exp(const Tensor& x) {
  return at::exp(at::hardtanh(x.to(at::kFloat), -kLargestExponent, kLargestExponent));
}

at::Tensor TorchOps::gather(const Tensor& x, const Index& index, int64_t count) {
  const Tensor zeros_first = at::constant_pad_nd(x, {0, 0, 1, 0});
  return zeros_first.index_select(0, index + 1).view({-1, count * x.size(1)});
}

at::Tensor TorchOps::row_products(const Tensor& matrices, const Tensor& vectors) {
  return at::bmm(matrices.view({vectors.size(0), -1, vectors.size(1)}), vectors.unsqueeze(2)).squeeze(2);
}

at::Tensor TorchOps::gru(const Tensor& from_input, const Tensor& from_state, const Tensor& state) {
  if (state.is_cuda()) return std::get<0>(at::_thnn_fused_gru_cell(from_input, from_state, state));
  const int64_t width = state.size(1);
  const auto x = from_input.split_with_sizes({2 * width, width}, 1);
  const auto h = from_state.split_with_sizes({2 * width, width}, 1);
  const auto reset_and_update = at::sigmoid(x[0] + h[0]).split(width, 1);
  return at::lerp(at::tanh(at::addcmul(x[1], reset_and_update[0], h[1])), state, reset_and_update[1]);
}

at::Tensor TorchOps::weighted_mean(const Tensor& x, const Tensor& weights, const Index& group,
                                   size_t groups) {
  const auto rows = static_cast<int64_t>(groups);
  const Tensor totals = at::zeros({rows, 1}, x.options()).index_add(0, group, weights);
  return at::zeros({rows, x.size(1)}, x.options())
      .index_add(0, group, x * (weights / totals.index_select(0, group)));
}

at::Tensor TorchOps::sum_bags(const Tensor& x, const Bags& bags) const {
  return std::get<0>(at::embedding_bag(x.to(at::kFloat), index(bags.rows),
                                       index(std::span(bags.starts).first(bags.starts.size() - 1))));
}

at::Tensor TorchOps::attend(const Tensor& queries, const Tensor& keys_and_values, const Tensor& slopes,
                            const Links& links) const {
  const Linked linked(*this, links);
  const int64_t rows = queries.size(0);
  const auto halves = keys_and_values.chunk(2, 1);
  const auto by_head = [&](const Tensor& x) {
    return linked.rows_of(x.contiguous()).view({rows, linked.count, -1, kHeadWidth});
  };
  const Tensor scaled = (queries / std::sqrt(kHeadWidth)).view({rows, 1, -1, kHeadWidth});
  const Tensor scores =
      (by_head(halves[0]) * scaled).sum(3) +
      at::addcmul(linked.penalties.unsqueeze(2), slopes.unsqueeze(1), linked.distances.unsqueeze(2), -1);
  return (scores.softmax(1).unsqueeze(3) * by_head(halves[1])).sum(1).view({rows, -1});
}

at::Tensor TorchOps::point(const Tensor& queries, const Tensor& keys, const Tensor& slopes,
                           const Links& links) const {
  const Linked linked(*this, links);
  const Tensor products = (linked.rows_of(keys) * queries.unsqueeze(1)).sum(2) / std::sqrt(keys.size(1));
  return at::constant_pad_nd(kLargestScore * products.tanh() - slopes * linked.distances,
                             {0, static_cast<int64_t>(links.count) - linked.count});
}

std::vector<float> to_floats(const at::Tensor& tensor) {
  const at::Tensor flat = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  return {flat.data_ptr<float>(), flat.data_ptr<float>() + flat.numel()};
}

void use_one_torch_thread() {
  thread_local bool done = false;
  if (!std::exchange(done, true)) at::set_num_threads(1);
}

at::Device choose_device(const std::string& name) {
  if (name == "cpu") return at::kCPU;
  const int count =
      at::hasCUDA() ? static_cast<int>(c10::impl::getDeviceGuardImpl(at::kCUDA)->deviceCount()) : 0;
  if (name == "auto" && count == 0) {
    // Schedulers list the GPUs that they gave the job here.
    const char* given = std::getenv("CUDA_VISIBLE_DEVICES");
    const std::string_view list = given == nullptr ? "" : given;
    if (list.empty() || list.starts_with('-') || list == "NoDevFiles") return at::kCPU;
  }
  const at::Device device(name == "auto" ? "cuda" : name);
  if (std::max<int>(device.index(), 0) < count) return device;
  throw DataError(
      "--device {} asks for a GPU, and this build can use {} here; that takes a build with "
      "COPPICE_TORCH=cuda and a "
      "driver for its CUDA, or pass --device cpu",
      name, count);
}

bool has_bfloat16(at::Device device) {
  if (!device.is_cuda()) return false;
  const c10::DeviceGuard current(device);
  return at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
}

}  // namespace coppice::nn
