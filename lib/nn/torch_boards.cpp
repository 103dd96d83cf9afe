// TorchOps' operations on boards. On the CPU a convolution runs on the vector kernels, forwards and
// backwards: they leave out walls and never spread the input over nine columns.
#include <torch/csrc/autograd/custom_function.h>

#include <cmath>

#include "nn/kernels.h"
#include "nn/torch_ops.h"

namespace coppice::nn {
namespace {

Matrix matrix_of(const at::Tensor& x) {
  return {x.data_ptr<float>(), static_cast<size_t>(x.size(0)), static_cast<size_t>(x.size(1))};
}

template <class Value>
std::span<const Value> values_of(const at::Tensor& x) {
  return {x.data_ptr<Value>(), static_cast<size_t>(x.numel())};
}

at::Tensor convolved(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                     const at::Tensor& stencils, float floor) {
  at::Tensor y = at::empty({x.size(0), weight.size(1)});
  kernels().convolve(pack(values_of<float>(weight), values_of<float>(bias)), matrix_of(x),
                     values_of<int32_t>(stencils), matrix_of(y), floor);
  return y;
}

struct Convolution : torch::autograd::Function<Convolution> {
  using Context = torch::autograd::AutogradContext;

  static at::Tensor forward(Context* context, const at::Tensor& x, const at::Tensor& weight,
                            const at::Tensor& bias, const at::Tensor& stencils, bool relu) {
    at::Tensor y = convolved(x, weight, bias, stencils, relu ? 0 : kNoFloor);
    context->save_for_backward({x, weight, stencils, relu ? y : at::Tensor()});
    return y;
  }

  static std::vector<at::Tensor> backward(Context* context, const std::vector<at::Tensor>& gradients) {
    const std::vector<at::Tensor> saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const at::Tensor& weight = saved[1];
    const at::Tensor& stencils = saved[2];
    const at::Tensor of_y =
        (saved[3].defined() ? at::threshold_backward(gradients[0], saved[3], 0) : gradients[0]).contiguous();
    const at::Tensor of_weight = at::zeros_like(weight);
    kernels().add_convolution_gradient(matrix_of(x), values_of<int32_t>(stencils), matrix_of(of_y),
                                       matrix_of(of_weight));
    at::Tensor of_x;
    if (x.requires_grad()) {
      // A cell is its neighbour's neighbour at the opposite place, so this is a convolution too.
      const int64_t inputs = x.size(1);
      const int64_t spare = -inputs & static_cast<int64_t>(kGroup - 1);
      const at::Tensor opposite =
          weight.view({kStencil, inputs, -1}).flip(0).transpose(1, 2).reshape({-1, inputs});
      of_x = convolved(of_y, at::constant_pad_nd(opposite, {0, spare}).contiguous(),
                       at::zeros({inputs + spare}), stencils, kNoFloor)
                 .narrow(1, 0, inputs);
    }
    return {of_x, of_weight, of_y.sum(0, /*keepdim=*/true), {}, {}};
  }
};

}  // namespace

at::Tensor TorchOps::stencils(std::span<const int32_t> neighbours) const {
  if (!device_.is_cpu()) return index(neighbours);
  return at::from_blob(const_cast<int32_t*>(neighbours.data()), {std::ssize(neighbours)}, at::kInt).clone();
}

at::Tensor TorchOps::convolve(const Linear& layer, const Tensor& x, const Index& stencils, bool relu) {
  if (stencils.scalar_type() == at::kInt)
    return Convolution::apply(x.contiguous(), layer.weight, layer.bias, stencils, relu);
  const Tensor spread = gather(x, stencils, kStencil);
  return relu ? apply_relu(layer, spread) : apply(layer, spread);
}

at::Tensor TorchOps::mean_within(const Tensor& x, std::span<const int32_t> starts) const {
  constexpr int kMean = 1;
  const Tensor rows = at::arange(x.size(0), at::device(device_).dtype(at::kLong));
  return std::get<0>(at::embedding_bag(x, rows, index(starts.first(starts.size() - 1)), false, kMean));
}

// Each board is padded to the largest with copies of its last cell, which no query sees.
at::Tensor TorchOps::attend_within(const Tensor& triples, std::span<const int32_t> starts, int heads) const {
  const int64_t boards = std::ssize(starts) - 1;
  int32_t most = 0;
  for (int64_t board = 0; board < boards; ++board) most = std::max(most, starts[board + 1] - starts[board]);
  std::vector<int32_t> padded;
  std::vector<int32_t> real;
  std::vector<float> penalties;
  for (int64_t board = 0; board < boards; ++board) {
    for (int32_t row = starts[board]; row < starts[board] + most; ++row) {
      if (row < starts[board + 1]) real.push_back(static_cast<int32_t>(padded.size()));
      padded.push_back(std::min(row, starts[board + 1] - 1));
      penalties.push_back(row < starts[board + 1] ? 0 : -1e9F);
    }
  }
  const int64_t width = triples.size(1) / 3 / heads;
  // Each [boards, heads, most, width].
  const auto parts = triples.index_select(0, index(padded))
                         .view({boards, most, 3, heads, width})
                         .permute({2, 0, 3, 1, 4})
                         .unbind();
  const Tensor scores = at::matmul(parts[0] / std::sqrt(width), parts[1].transpose(2, 3))
                            .add_(copy(penalties, most).view({boards, 1, 1, most}));
  return at::matmul(scores.softmax(3), parts[2])
      .transpose(1, 2)
      .reshape({boards * most, -1})
      .index_select(0, index(real));
}

}  // namespace coppice::nn
