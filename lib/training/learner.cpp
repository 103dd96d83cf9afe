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
  if (kind == nn::HeuristicKind::kAdmissible) return std::clamp(boards, 1, 4);
  if (nn::runs_once(kind)) return std::clamp(std::min(boards, 2048 / settings.states), 1, 16);
  return std::max(1, std::min(boards, kind == nn::HeuristicKind::kMlp ? 512 : 64) / settings.states);
}

template <class Values>
double mean(const Values& values) {
  return std::ranges::fold_left(values, 0.0, std::plus()) / static_cast<double>(values.size());
}

}  // namespace

struct Learner::Torch {
  struct Network {
    Network(const nn::Model& model, at::Device device, uint64_t seed)
        : parameters(model, device, Rng(seed)), net(model, parameters) {}
    nn::TorchOps::Parameters parameters;
    nn::HeuristicNet<nn::TorchOps> net;
  };

  Torch(const Checkpoint& start, const Hardware& hardware)
      : model(start.model),
        device(nn::choose_device(hardware.device)),
        current(model, device, start.seed),
        ops(device, style(hardware)),
        adam(current.parameters.tensors(), start.optimiser, 0) {
    if (!start.interim) return;
    losses = start.interim->losses;
    if (!start.interim->target.empty())
      target.emplace(nn::Model{model.domain, model.network, model.shape, start.interim->target}, device, 0);
  }

  // A small network's time goes on launching kernels, and conversions would only add to them.
  nn::TorchOps::Style style(const Hardware& hardware) const {
    using Style = nn::TorchOps::Style;
    if (hardware.precision == "auto" ? nn::has_bfloat16(device) && nn::is_large(snapshot())
                                     : hardware.precision == "mixed")
      return Style::kMixed;
    return device.is_cpu() && !hardware.as_gpu ? Style::kKernels : Style::kPortable;
  }

  at::Tensor corrections(const Network& network, const nn::BoardBatch& batch) {
    nn::use_one_torch_thread();
    return batch.states() == 0 ? ops.copy({}, 1) : network.net.outputs(ops, batch) * network.net.cost_scale;
  }

  std::vector<at::Tensor> targets(const LabelledBatch& batch) {
    if (batch.lookahead.states.empty()) return ops.copy(batch.targets, 3).unbind(1);
    const at::NoGradGuard no_grad;
    return davi_targets(ops, corrections(*target, batch.lookahead.successors), batch.lookahead);
  }

  at::Tensor loss(const LabelledBatch& batch, const HeuristicLoss& kind) {
    if (!batch.lessons.empty()) return bound_loss(ops, corrections(current, batch.inputs), batch);
    const std::vector<at::Tensor> wanted = targets(batch);
    const at::Tensor values = corrections(current, batch.inputs);
    at::Tensor squares = l2_loss(values, wanted, kind.overestimate_weight);
    if (!kind.ranks) return squares;
    return (kind.by_area ? area_loss : lstar_loss)(ops, values, batch, kind.temperature) +
           kind.regression_weight * squares;
  }

  nn::Model snapshot(const Network& network) const {
    return {model.domain, model.network, model.shape, network.parameters.weights()};
  }
  nn::Model snapshot() const { return snapshot(current); }

  GuideMaker guides(const Network& network) const {
    const nn::Model saved = snapshot(network);
    return nn::make_guides(saved, nn::is_large(saved) ? device.str() : "cpu");
  }

  // Waits for the device.
  const std::vector<float>& all_losses() {
    if (!unread_losses.empty())
      losses.append_range(nn::to_floats(at::stack(std::exchange(unread_losses, {}))));
    return losses;
  }

  nn::Model model;  // its weights are those at the start
  at::Device device;
  Network current;
  nn::TorchOps ops;
  std::optional<Network> target;
  Adam adam;
  std::vector<float> losses;  // of this epoch's updates
  std::vector<at::Tensor> unread_losses;
};

struct Learner::Epoch {
  // What some of a mini-batch's instances add to an update.
  struct Share {
    at::Tensor loss;
    at::Tensor gradient;
    size_t successors;
  };

  bool has_room_for(size_t update) const {
    return std::cmp_less(update, learner.settings.updates_per_epoch) &&
           (update == 0 || !schedule.out_of_time());
  }

  LabelledBatch instances(size_t update, size_t first, size_t end) const {
    throw_if_stopped();
    std::vector<Rng> generators;
    for (size_t i = first; i < end; ++i) generators.emplace_back(learner.seed, number, update, i);
    LabelledBatch batch(learner.input);
    draw(batch, generators);
    return batch;
  }

  Share share_of(const LabelledBatch& batch) const {
    const at::Tensor loss = learner.torch_->loss(batch, learner.settings.loss) / learner.settings.batch;
    return {loss.detach(), learner.torch_->adam.gradient(loss), batch.lookahead.successors.states()};
  }

  void update(std::vector<Share> shares) const {
    Torch& torch = *learner.torch_;
    const HeuristicSettings& settings = learner.settings;
    Share& all = shares[0];
    for (const Share& share : std::span(shares).subspan(1))
      all = {all.loss + share.loss, all.gradient.add_(share.gradient), all.successors + share.successors};
    const auto made = static_cast<double>(learner.updates_made());
    // Adam's first steps move every weight by the full rate, which can switch units off for good.
    const double warmth = number > 1 ? 1 : std::min(1.0, (made + 1) / kWarmUpUpdates);
    torch.adam.step(all.gradient, {settings.learning_rate * warmth *
                                       (1 - schedule.fraction(made / settings.updates_per_epoch)),
                                   settings.max_gradient_norm, settings.weight_decay});
    torch.unread_losses.push_back(all.loss);
    if (all.successors > 0) learner.tallies["successors"] += static_cast<double>(all.successors);
    if (check && learner.updates_made() % check_every == 0)
      check(mean(std::span(torch.all_losses()).last(check_every)));
    schedule.at_pause();
  }

  Learner& learner;
  int number;
  const Schedule& schedule;
  const Draw& draw;
  int check_every;
  const std::function<void(double)>& check;
};

Learner::Learner(const Checkpoint& start, const HeuristicSettings& settings, const Hardware& hardware)
    : settings(settings), input(start.model), seed(start.seed), threads(hardware.threads) {
  // Each update frees and takes the same large blocks. Giving them back to the system costs a sixth of its
  // time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  nn::use_one_torch_thread();
  torch_ = std::make_unique<Torch>(start, hardware);
  if (start.interim) tallies = start.interim->tallies;
}

Learner::~Learner() = default;

size_t Learner::updates_made() const { return torch_->losses.size() + torch_->unread_losses.size(); }

double Learner::train(int epoch, const Schedule& schedule, const Draw& draw, int check_every,
                      const std::function<void(double)>& check) {
  const Epoch work{*this, epoch, schedule, draw, check_every, check};
  torch_->ops.style() == nn::TorchOps::Style::kKernels ? train_in_parts(work) : train_ahead(work);
  torch_->adam.check_finite();
  return mean(torch_->all_losses());
}

// On the CPU, the threads share each mini-batch.
void Learner::train_in_parts(const Epoch& epoch) {
  const size_t batch = settings.batch;
  const size_t size = part_size(input.kind, settings);
  while (epoch.has_room_for(updates_made())) {
    std::vector<Epoch::Share> shares((batch + size - 1) / size);
    threads.for_each(shares.size(), [&](size_t part) {
      shares[part] =
          epoch.share_of(epoch.instances(updates_made(), part * size, std::min(batch, (part + 1) * size)));
    });
    epoch.update(std::move(shares));
  }
}

// For a GPU, one thread at a time feeds it while the others draw the mini-batches to come.
void Learner::train_ahead(const Epoch& epoch) {
  constexpr size_t kBatchesPerThread = 2;
  size_t next = updates_made();
  threads.map_in_order([&] { return epoch.has_room_for(next) ? std::optional(next++) : std::nullopt; },
                       [&](size_t update) { return epoch.instances(update, 0, settings.batch); },
                       [&](const LabelledBatch& batch) {
                         throw_if_stopped();
                         if (epoch.has_room_for(updates_made())) epoch.update({epoch.share_of(batch)});
                       },
                       kBatchesPerThread);
}

double Learner::train(int epoch, const Schedule& schedule, const Examples& examples) {
  return train(epoch, schedule, [&](LabelledBatch& part, std::span<Rng> instances) {
    for (Rng& rng : instances) part.add_example(*examples.at(rng.below(examples.size)), settings, rng);
  });
}

double Learner::loss_on(const Examples& examples) {
  constexpr int kLeastStates = 16;
  HeuristicSettings drawing = settings;
  drawing.states =
      std::max(settings.states, std::min(kLeastStates, boards_in_memory(input.kind, settings.most_cells)));
  return mean_loss(examples.size, [&](LabelledBatch& batch, size_t i, Rng& rng) {
    batch.add_example(*examples.at(i), drawing, rng);
  });
}

double Learner::mean_loss(size_t count, const std::function<void(LabelledBatch&, size_t, Rng&)>& add) {
  std::vector<double> losses(count);
  threads.for_each(count, [&](size_t i) {
    throw_if_stopped();
    const at::NoGradGuard no_grad;
    Rng rng(i);
    LabelledBatch batch(input);
    add(batch, i, rng);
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

GuideMaker Learner::guides() const { return torch_->guides(torch_->current); }
GuideMaker Learner::target_guides() const { return torch_->guides(*torch_->target); }

void Learner::save(Checkpoint& checkpoint) const {
  checkpoint.model = torch_->snapshot();
  checkpoint.optimiser = {};
  torch_->adam.append_to(checkpoint.optimiser);
}

Interim Learner::interim() const {
  torch_->adam.check_finite();  // or it would replace a sound one
  return {torch_->all_losses(), tallies,
          torch_->target ? torch_->target->parameters.weights() : std::vector<nn::Weights>()};
}

void Learner::close_epoch() {
  torch_->losses.clear();
  tallies.clear();
}

void check_device(const std::string& device) { nn::choose_device(device); }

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
