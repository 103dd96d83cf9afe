// TorchOps' operations on boards. On the CPU a convolution runs on the vector kernels, forwards and
// backwards: they leave out walls and never spread the input over nine columns.
#include <torch/csrc/autograd/custom_function.h>

#include <cmath>

#include "nn/board_batch.h"
#include "nn/kernels.h"
#include "nn/spread.h"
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

// A cell is its neighbour's neighbour at the opposite place, so the gradient of a convolution's input is the
// convolution of its output's gradient by these weights.
at::Tensor opposite(const at::Tensor& weight) {
  return weight.view({kStencil, -1, weight.size(1)}).flip(0).transpose(1, 2).flatten(0, 1);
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
      const int64_t inputs = x.size(1);
      const int64_t spare = -inputs & static_cast<int64_t>(kGroup - 1);

      of_x = convolved(of_y, at::constant_pad_nd(opposite(weight), {0, spare}).contiguous(),
                       at::zeros({inputs + spare}), stencils, kNoFloor)
                 .narrow(1, 0, inputs);
    }
    return {of_x, of_weight, of_y.sum(0, /*keepdim=*/true), {}, {}};
  }
};

// The same as one matrix product each way, in the type of x. Both ways gather, where LibTorch's own gradient
// would scatter with atomic sums, which are slow and in bfloat16 inexact.
struct GatheredConvolution : torch::autograd::Function<GatheredConvolution> {
  using Context = torch::autograd::AutogradContext;

  // With a first row of zeros for walls. A GPU's fastest products need widths that are multiples of 8.
  static at::Tensor padded(const at::Tensor& x) { return at::constant_pad_nd(x, {0, -x.size(1) & 7, 1, 0}); }

  static at::Tensor spread(const at::Tensor& padded_x, const at::Tensor& stencils) {
    return padded_x.index_select(0, stencils).view({padded_x.size(0) - 1, -1});
  }

  static at::Tensor forward(Context* context, const at::Tensor& x, const at::Tensor& weight,
                            const at::Tensor& bias, const at::Tensor& stencils, bool relu) {
    const at::Tensor wide_x = padded(x);
    at::Tensor wide_weight = x.new_zeros({kStencil, wide_x.size(1), weight.size(1)});
    wide_weight.narrow(1, 0, x.size(1)).copy_(weight.view({kStencil, x.size(1), -1}));
    wide_weight = wide_weight.flatten(0, 1);
    at::Tensor y = at::addmm(bias.to(x.scalar_type()), spread(wide_x, stencils), wide_weight);
    if (relu) y.relu_();
    context->save_for_backward({x, wide_x, wide_weight, stencils, relu ? y : at::Tensor()});
    return y;
  }

  static std::vector<at::Tensor> backward(Context* context, const std::vector<at::Tensor>& gradients) {
    const std::vector<at::Tensor> saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const at::Tensor of_y =
        saved[4].defined() ? at::threshold_backward(gradients[0], saved[4], 0) : gradients[0];
    const at::Tensor around = spread(padded(of_y), saved[3]);
    const at::Tensor of_weight = at::mm(saved[1].slice(0, 1).t(), around)
                                     .narrow(0, 0, x.size(1))
                                     .view({x.size(1), kStencil, -1})
                                     .flip(1)
                                     .transpose(0, 1)
                                     .flatten(0, 1);
    const at::Tensor of_x =
        x.requires_grad() ? at::mm(around, opposite(saved[2])).narrow(1, 0, x.size(1)) : at::Tensor();
    return {of_x, of_weight.to(at::kFloat), of_y.sum(0, /*keepdim=*/true, at::kFloat), {}, {}};
  }
};

struct Spread : torch::autograd::Function<Spread> {
  using Context = torch::autograd::AutogradContext;

  static at::Tensor forward(Context* context, const at::Tensor& costs, const BoardBatch* batch) {
    at::Tensor values = at::empty_like(costs);
    const at::Tensor next = at::empty(costs.sizes(), at::kInt);
    nn::spread(*batch, matrix_of(costs), matrix_of(values),
               {next.data_ptr<int32_t>(), static_cast<size_t>(next.numel())});
    context->save_for_backward({next});
    return values;
  }

  static std::vector<at::Tensor> backward(Context* context, const std::vector<at::Tensor>& gradients) {
    const at::Tensor gradient = gradients[0].clone(at::MemoryFormat::Contiguous);
    gather_along_paths(values_of<int32_t>(context->get_saved_variables()[0]), matrix_of(gradient));
    return {gradient, {}};
  }
};

}  // namespace

// On the host, whose work list does far less than a device's sweeps would.
at::Tensor TorchOps::spread(const Tensor& costs, const BoardBatch& batch) {
  return Spread::apply(costs.to(at::kCPU, at::kFloat).contiguous(), &batch).to(costs.options());
}

// Planes that only say what is on a cell cross as bytes.
at::Tensor TorchOps::board_planes(const BoardBatch& batch) const {
  const auto columns = static_cast<int64_t>(batch.columns());
  const int64_t code = batch.input.kind == HeuristicKind::kCoat ? BoardInput::kPositionCode : 0;
  const Tensor all = borrow<float>(batch.planes).view({-1, columns});
  const Tensor planes =
      send(all.narrow(1, 0, columns - code), batch.is_one_hot ? at::kByte : at::kFloat, device_)
          .to(hidden_type());
  return code == 0 ? planes : join(planes, send(all.narrow(1, columns - code, code), hidden_type(), device_));
}

TorchOps::Boards TorchOps::boards(const BoardBatch& batch) const {
  const auto rows = static_cast<int64_t>(batch.rows());
  const auto count = std::ssize(batch.sources);
  const HeuristicKind kind = batch.input.kind;
  const auto up_to = [&](int64_t end) { return at::arange(end, at::device(device_).dtype(at::kLong)); };
  const Index starts = index(batch.starts);
  Boards boards{.firsts = starts.narrow(0, 0, count)};
  const Index sizes = starts.narrow(0, 1, count) - boards.firsts;
  // Given the total, this does not wait for the device to add up the sizes.
  const auto for_each_row = [&](const Index& of_copies) {
    return of_copies.repeat_interleave(sizes, 0, rows);
  };

  if (style_ == Style::kKernels) {
    boards.planes = at::empty({rows, batch.input.columns()});
    batch.copy_planes(boards.planes.data_ptr<float>());
    std::vector<int32_t> stencils;
    batch.copy_neighbours(stencils);
    boards.stencils = borrow<int32_t>(stencils).clone();
  } else {
    const Index shifts = for_each_row(boards.firsts - index(batch.sources));
    const Index sources = up_to(rows) - shifts;
    boards.planes = board_planes(batch).index_select(0, sources);
    boards.planes.view({-1}).index_fill_(0, send(borrow<int64_t>(batch.marks), at::kLong, device_), 1);
    if (kind != HeuristicKind::kMlp) {
      const Index around = send(borrow<int32_t>(batch.neighbours), at::kInt, device_)
                               .view({-1, kStencil})
                               .index_select(0, sources);
      boards.stencils = ((around + (shifts + 1).unsqueeze(1)) * (around >= 0)).view({-1});
    }
  }

  if (kind == HeuristicKind::kCoat) {
    int32_t most = 0;
    for (int64_t i = 0; i < count; ++i) most = std::max(most, batch.starts[i + 1] - batch.starts[i]);
    const Index cells = up_to(most);
    const Index last = (sizes - 1).unsqueeze(1);
    boards.padded = (at::minimum(cells, last) + boards.firsts.unsqueeze(1)).view({-1});
    boards.real = up_to(rows) + for_each_row(up_to(count) * most - boards.firsts);
    boards.penalties = ((cells > last).to(hidden_type()) * -1e9).view({count, 1, 1, most});
  }
  return boards;
}

at::Tensor TorchOps::convolve(const Linear& layer, const Tensor& x, const Boards& boards, bool relu) {
  if (boards.stencils.scalar_type() == at::kInt)
    return Convolution::apply(x.contiguous(), layer.weight, layer.bias, boards.stencils, relu);
  return GatheredConvolution::apply(x, layer.weight, layer.bias, boards.stencils, relu);
}

at::Tensor TorchOps::mean_within(const Tensor& x, const Boards& boards) {
  constexpr int kMean = 1;
  const Tensor rows = at::arange(x.size(0), boards.firsts.options());
  return std::get<0>(at::embedding_bag(x.to(at::kFloat), rows, boards.firsts, false, kMean));
}

at::Tensor TorchOps::attend_within(const Tensor& triples, const Boards& boards, int heads) {
  const int64_t count = boards.penalties.size(0);
  const int64_t most = boards.penalties.size(3);
  const int64_t width = triples.size(1) / 3 / heads;
  // Each [boards, heads, most, width].
  const auto parts = triples.index_select(0, boards.padded)
                         .view({count, most, 3, heads, width})
                         .permute({2, 0, 3, 1, 4})
                         .unbind();
  const Tensor scores =
      at::matmul(parts[0] / std::sqrt(width), parts[1].transpose(2, 3)).add_(boards.penalties);
  return at::matmul(scores.softmax(3), parts[2])
      .transpose(1, 2)
      .reshape({count * most, -1})
      .index_select(0, boards.real);
}

}  // namespace coppice::nn
