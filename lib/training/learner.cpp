#include "training/learner.h"

#include <malloc.h>

#include <numeric>

#include "nn/guides.h"
#include "nn/heuristic_nets.h"
#include "training/adam.h"
#include "training/heuristic_losses.h"

namespace coppice::training {
namespace {

constexpr double kWarmUpUpdates = 100;

// The instances in one thread's part of a mini-batch: enough to pay for a pass over the weights. It does not
// depend on the number of threads, so neither do the results.
size_t part_size(nn::HeuristicKind kind, const HeuristicSettings& settings) {
  const int boards = boards_in_memory(kind, settings.most_cells);
  if (kind == nn::HeuristicKind::kIncremental) return std::clamp(boards, 1, 16);
  return std::max(1, std::min(boards, kind == nn::HeuristicKind::kMlp ? 512 : 64) / settings.states);
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

struct Learner::Torch {
  struct Network {
    Network(const nn::Model& model, at::Device device, uint64_t seed)
        : parameters(model, device, Rng(seed)), net(model, parameters) {}

    nn::TorchOps::Parameters parameters;
    nn::HeuristicNet<nn::TorchOps> net;
  };

  Torch(const Checkpoint& start, const std::string& device_name)
      : model(start.model),
        device(nn::choose_device(device_name)),
        ops(device),
        current(model, device, start.seed),
        adam(current.parameters.tensors(), start.optimiser, 0) {}

  at::Tensor corrections(const Network& network, const nn::BoardBatch& batch) {
    nn::use_one_torch_thread();
    return network.net.outputs(ops, batch) * network.net.cost_scale;
  }

  at::Tensor loss(const LabelledBatch& batch, const HeuristicLoss& kind) {
    const at::Tensor values = corrections(current, batch.inputs);
    at::Tensor squares = l2_loss(ops, values, batch, kind.overestimate_weight);
    if (!kind.ranks) return squares;
    return lstar_loss(ops, values, batch, kind.temperature) + kind.regression_weight * squares;
  }

  nn::Model snapshot() const {
    return {model.domain, model.network, model.shape, current.parameters.weights()};
  }

  nn::Model model;  // its weights are those at the start
  at::Device device;
  nn::TorchOps ops;
  Network current;
  std::optional<Network> target;
  Adam adam;
};

Learner::Learner(const Checkpoint& start, const HeuristicSettings& settings, const Hardware& hardware)
    : settings(settings), input(start.model), seed(start.seed), threads(hardware.threads) {
  // Each update frees and takes the same large blocks. Giving them back to the system costs a sixth of its
  // time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  nn::use_one_torch_thread();
  torch_ = std::make_unique<Torch>(start, hardware.device);
}

Learner::~Learner() = default;

double Learner::train(int epoch, const Schedule& schedule, const Draw& draw, int check_every,
                      const std::function<void(double)>& check) {
  const size_t batch = settings.batch;
  const size_t size = torch_->device.is_cpu() ? part_size(input.kind, settings) : batch;
  const size_t parts = (batch + size - 1) / size;
  std::vector<at::Tensor> losses;
  for (int update = 0; update < settings.updates_per_epoch && (update == 0 || !schedule.out_of_time());
       ++update) {
    std::vector<at::Tensor> part_losses(parts);
    std::vector<at::Tensor> gradients(parts);
    threads.for_each(parts, [&](size_t part) {
      throw_if_stopped();
      std::vector<Rng> instances;
      for (size_t i = part * size; i < std::min(batch, (part + 1) * size); ++i)
        instances.emplace_back(seed, epoch, update, i);
      LabelledBatch labelled(input);
      draw(labelled, instances);
      const at::Tensor loss = torch_->loss(labelled, settings.loss) / static_cast<double>(batch);
      gradients[part] = torch_->adam.gradient(loss);
      part_losses[part] = loss.detach();
    });
    for (size_t part = 1; part < parts; ++part) gradients[0] += gradients[part];
    const double fraction = schedule.fraction(static_cast<double>(update) / settings.updates_per_epoch);
    // Adam's first steps move every weight by the full rate, which can switch units off for good.
    const double warmth = epoch > 1 ? 1 : std::min(1.0, (update + 1) / kWarmUpUpdates);
    torch_->adam.step(gradients[0], {settings.learning_rate * warmth * (1 - fraction),
                                     settings.max_gradient_norm, settings.weight_decay});
    losses.push_back(at::stack(part_losses).sum());
    if (check && losses.size() % check_every == 0)
      check(at::stack(at::TensorList(losses).slice(losses.size() - check_every)).mean().item<double>());
  }
  torch_->adam.check_finite();
  return at::stack(losses).mean().item<double>();
}

double Learner::train(int epoch, const Schedule& schedule, std::span<const Example> examples) {
  return train(epoch, schedule, [&](LabelledBatch& part, std::span<Rng> instances) {
    for (Rng& rng : instances) part.add_example(examples[rng.below(examples.size())], settings, rng);
  });
}

double Learner::loss_on(std::span<const Example> examples) {
  constexpr int kLeastStates = 16;
  HeuristicSettings drawing = settings;
  drawing.states =
      std::max(settings.states, std::min(kLeastStates, boards_in_memory(input.kind, settings.most_cells)));
  std::vector<double> losses(examples.size());
  threads.for_each(examples.size(), [&](size_t i) {
    throw_if_stopped();
    const at::NoGradGuard no_grad;
    Rng rng(i);
    LabelledBatch batch(input);
    batch.add_example(examples[i], drawing, rng);
    losses[i] = torch_->loss(batch, settings.loss).item<double>();
  });
  return mean(losses);
}

void Learner::set_target() {
  if (!torch_->target) torch_->target.emplace(torch_->model, torch_->device, seed);
  const at::NoGradGuard no_grad;
  const std::vector<at::Tensor>& weights = torch_->current.parameters.tensors();
  for (size_t i = 0; i < weights.size(); ++i) torch_->target->parameters.tensors()[i].copy_(weights[i]);
}

std::vector<float> Learner::target_corrections(const nn::BoardBatch& batch) const {
  const at::NoGradGuard no_grad;
  return nn::to_floats(torch_->corrections(*torch_->target, batch));
}

GuideMaker Learner::guides() const {
  const nn::Model model = torch_->snapshot();
  return nn::make_guides(model, nn::is_large(model) ? torch_->device.str() : "cpu");
}

void Learner::save(Checkpoint& checkpoint) const {
  checkpoint.model = torch_->snapshot();
  checkpoint.optimiser = {};
  torch_->adam.append_to(checkpoint.optimiser);
}

std::optional<double> search_score(Learner& learner, const Workload& work, search::Limits limits) {
  constexpr double kUnsolved = -200;
  if (work.validation.size() == 0) return std::nullopt;
  const GuideMaker guides = learner.guides();
  std::vector<double> scores(work.validation.size());
  limits.seconds = std::min(
      limits.seconds, work.validation_seconds * learner.threads.count() / static_cast<double>(scores.size()));
  learner.threads.for_each(scores.size(), [&](size_t i) {
    const search::Result result = work.validation.solve(i, {.first = true, .limits = limits}, guides);
    scores[i] = result.cost ? -10 * std::log1p(*result.cost) - std::log1p(result.expansions) : kUnsolved;
  });
  return mean(scores);
}

}  // namespace coppice::training
