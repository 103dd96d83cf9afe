#include "training/adam.h"

#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "nn/torch_ops.h"

namespace coppice::training {

Adam::Adam(std::vector<at::Tensor> parameters, const AdamState& saved, size_t offset, size_t number)
    : parameters_(std::move(parameters)),
      steps_(saved.steps.empty() ? 0 : saved.steps[std::min(number, saved.steps.size() - 1)]) {
  std::vector<at::Tensor> parts;
  parts.reserve(parameters_.size());
  for (const at::Tensor& parameter : parameters_) parts.push_back(parameter.detach().view({-1}));
  flat_ = at::cat(parts);
  int64_t total = 0;
  for (const at::Tensor& parameter : parameters_) {
    parameter.set_data(flat_.narrow(0, total, parameter.numel()).view_as(parameter));
    total += parameter.numel();
  }
  const auto restore = [&](std::span<const float> moments) {
    if (moments.empty()) return at::zeros({total}, at::TensorOptions(parameters_[0].device()));
    if (moments.size() < offset + total)
      throw DataError("the checkpoint's optimiser state does not fit its weights");
    return nn::TorchOps(parameters_[0].device()).copy(moments.subspan(offset, total), 1).view({-1});
  };
  first_ = restore(saved.first_moments);
  second_ = restore(saved.second_moments);
}

at::Tensor Adam::gradient(const at::Tensor& loss) const {
  auto parts = torch::autograd::grad({loss}, parameters_, {}, false, false, /*allow_unused=*/true);
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = (parts[i].defined() ? parts[i] : at::zeros_like(parameters_[i])).reshape({-1});
  }
  return at::cat(parts);
}

void Adam::step(const at::Tensor& gradient, const Step& settings) {
  constexpr double kFirstDecay = 0.9;
  constexpr double kSecondDecay = 0.999;
  constexpr double kEpsilon = 1e-8;
  const at::NoGradGuard no_grad;
  const auto steps = static_cast<double>(++steps_);
  const at::Tensor norm = gradient.norm();
  // A norm that overflowed would clip the step to nothing, unnoticed. Zero times it is a NaN for
  // check_finite().
  const at::Tensor clipped =
      gradient * (settings.max_gradient_norm / (norm + 1e-6)).clamp_max(1).add_(norm, 0);
  first_.lerp_(clipped, 1 - kFirstDecay);
  second_.mul_(kSecondDecay).addcmul_(clipped, clipped, 1 - kSecondDecay);
  const at::Tensor spread = (second_ / (1 - std::pow(kSecondDecay, steps))).sqrt_().add_(kEpsilon);
  if (settings.weight_decay > 0) flat_.mul_(1 - settings.learning_rate * settings.weight_decay);
  flat_.addcdiv_(first_, spread, -settings.learning_rate / (1 - std::pow(kFirstDecay, steps)));
}

void Adam::check_finite() const {
  if (!std::isfinite((first_.sum() + second_.sum() + flat_.sum()).item<float>())) throw Diverged();
}

void Adam::append_to(AdamState& state) const {
  state.steps.push_back(steps_);
  state.first_moments.append_range(nn::to_floats(first_));
  state.second_moments.append_range(nn::to_floats(second_));
}

}  // namespace coppice::training
