// The module through which the tools that do not link LibTorch run a network on a GPU.
#include <ATen/core/grad_mode.h>

#include "nn/accelerator.h"
#include "nn/heuristic_nets.h"
#include "nn/torch_ops.h"

namespace coppice::nn {
namespace {

class TorchEvaluator : public Evaluator {
 public:
  TorchEvaluator(const Model& model, at::Device device) : device_(device), net_(make_net(model, device)) {}

  void evaluate(const BoardBatch& batch, std::vector<float>& corrections) const override {
    use_one_torch_thread();
    const at::NoGradGuard no_grad;
    TorchOps ops(device_);
    for (const float output : to_floats(net_.outputs(ops, batch)))
      corrections.push_back(net_.cost_scale * output);
  }

  size_t full_rows() const override { return size_t{1} << 15; }

 private:
  static HeuristicNet<TorchOps> make_net(const Model& model, at::Device device) {
    TorchOps::Parameters parameters(model, device, Rng(0));
    return {model, parameters};
  }

  at::Device device_;
  HeuristicNet<TorchOps> net_;
};

class TorchAccelerator : public Accelerator {
 public:
  explicit TorchAccelerator(at::Device device) : device_(device) {}

  std::unique_ptr<Evaluator> evaluator(const Model& model) const override {
    return std::make_unique<TorchEvaluator>(model, device_);
  }

  RemoteLayer layer(const Weights& weights, const Weights& bias) const override {
    const TorchOps ops(device_);
    const TorchOps::Linear layer{ops.copy(weights.values, weights.columns),
                                 ops.copy(bias.values, bias.columns)};
    return [ops, layer](Matrix x, Matrix y, bool relu) {
      use_one_torch_thread();
      const at::Tensor input = ops.copy({x.data, x.rows * x.columns}, x.columns);
      const at::Tensor output = relu ? ops.apply_relu(layer, input) : ops.apply(layer, input);
      at::from_blob(y.data, output.sizes()).copy_(output);
    };
  }

 private:
  at::Device device_;
};

}  // namespace

Accelerator* coppice_new_accelerator(const std::string& device) {
  const at::Device chosen = choose_device(device);
  return device == "auto" && chosen.is_cpu() ? nullptr : new TorchAccelerator(chosen);
}

}  // namespace coppice::nn
