#include "training/episode_trainer.h"

#include <ranges>

#include "planning/actions.h"
#include "planning/agent.h"
#include "training/advantage.h"
#include "training/tree_losses.h"

namespace coppice::training {
namespace {

// A GPU spends a small update on launching kernels, and is then slower than the CPU.
at::Device device_for(const EpisodeTask& task) {
  constexpr int64_t kLeastValuesInLayer = 100'000;
  const bool small = int64_t{task.start.model.size("width")} * task.settings.batch < kLeastValuesInLayer;
  return nn::choose_device(task.hardware.device == "auto" && small ? "cpu" : task.hardware.device);
}

// Keeping an episode's steps together lets a mini-batch encode its instance once.
void shuffle_episodes(std::vector<Sample>& samples, Rng& rng) {
  std::vector<Batch> episodes;
  for (size_t first = 0, end = 0; first < samples.size(); first = end) {
    while (end < samples.size() && samples[end].episode == samples[first].episode) ++end;
    episodes.push_back(Batch(samples).subspan(first, end - first));
  }
  rng.shuffle(episodes);
  std::vector<Sample> shuffled;
  for (const Batch episode : episodes) shuffled.append_range(episode);
  samples = std::move(shuffled);
}

}  // namespace

EpisodeTrainer::EpisodeTrainer(const EpisodeTask& task)
    : model(task.start.model),
      shape(planning::shape_of(model)),
      settings(task.settings),
      usual(task.usual),
      learning_rate(settings.learning_rate.value_or(usual.learning_rate)),
      seed(task.start.seed),
      threads(task.hardware.threads),
      device(device_for(task)),
      ops(device),
      passes_(settings.passes.value_or(task.usual_passes)),
      experience_(task.experience) {
  nn::use_one_torch_thread();
}

EpisodeTrainer::Part& EpisodeTrainer::add_part() {
  return parts_.emplace_back(Part{{model, device, Rng(seed, parts_.size())}});
}

void EpisodeTrainer::start_optimisers(const AdamState& saved) {
  size_t offset = 0;
  for (size_t i = 0; i < parts_.size(); ++i)
    offset += parts_[i].adam.emplace(parts_[i].parameters.tensors(), saved, offset, i).size();
}

nn::Model EpisodeTrainer::current_model() const {
  nn::Model current{model.domain, model.network, model.shape, {}};
  for (const Part& part : parts_)
    current.weights.append_range(part.parameters.weights() | std::views::as_rvalue);
  return current;
}

void EpisodeTrainer::save(Checkpoint& checkpoint) const {
  checkpoint.model = current_model();
  checkpoint.optimiser = {};
  for (const Part& part : parts_) part.adam->append_to(checkpoint.optimiser);
}

// But for the return, the figures are those of the first part that has steps.
Metrics EpisodeTrainer::run_epoch(int epoch, const Schedule& schedule) {
  Metrics metrics;
  double total_return = 0;
  size_t count = 0;
  for (size_t number = 0; number < experience_.parts; ++number) {
    const std::vector<planning::Episode> episodes = experience_.collect(current_model(), epoch, number);
    for (const auto& episode : episodes) total_return += episode.total_reward;
    count += episodes.size();
    if (std::ranges::all_of(episodes, [](const planning::Episode& episode) { return episode.steps.empty(); }))
      continue;
    metrics.merge(update(make_samples(episodes), {epoch, schedule}));
    for (const Part& part : parts_) part.adam->check_finite();
  }
  if (metrics.empty())
    throw DataError(
        "the episodes have no steps to learn from; use instances that are not solved at the start");
  metrics["return"] = total_return / static_cast<double>(count);
  return metrics;
}

std::vector<Sample> EpisodeTrainer::make_samples(const std::vector<planning::Episode>& episodes) {
  const auto reward_scale = static_cast<float>(model.number("reward_scale"));
  std::vector<Sample> samples;
  for (const auto& episode : episodes) {
    for (size_t t = 0; t < episode.trees.size(); ++t)
      samples.push_back(
          {&episode, &episode.trees[t], t < episode.steps.size() ? &episode.steps[t] : nullptr});
  }
  estimate_values(samples);
  Sample* first = samples.data();
  for (const auto& episode : episodes) {
    std::vector<float> rewards;
    std::vector<float> values(episode.steps.size() + 1);
    rewards.reserve(episode.steps.size());
    for (const auto& step : episode.steps)
      rewards.push_back(static_cast<float>(step.reward / episode.view.reward_unit) * reward_scale);
    for (size_t t = 0; t < episode.trees.size(); ++t) values[t] = first[t].value;
    const std::vector<float> estimates =
        advantages(rewards, values, model.number("gamma"), settings.lambda.value_or(usual.lambda));
    for (size_t t = 0; t < estimates.size(); ++t) {
      first[t].advantage = estimates[t];
      first[t].value_target = estimates[t] + values[t];
    }
    first += episode.trees.size();
  }
  return samples;
}

double EpisodeTrainer::optimise(Part& part, std::vector<Sample> samples, const Epoch& epoch, double rate,
                                const std::function<std::pair<at::Tensor, at::Tensor>(Batch)>& loss) const {
  nn::use_one_torch_thread();
  std::erase_if(samples, [](const Sample& sample) { return sample.step == nullptr; });
  const Adam::Step step{rate * (1 - epoch.schedule.fraction(0)), settings.max_gradient_norm};
  Rng rng(seed, epoch.number, 2);
  const size_t batches = std::max<size_t>(1, samples.size() / settings.batch);
  std::vector<at::Tensor> figures;
  for (int pass = 0; pass < passes_; ++pass) {
    shape.item_features > 0 ? shuffle_episodes(samples, rng) : rng.shuffle(samples);
    for (size_t i = 0; i < batches && (figures.empty() || !epoch.schedule.out_of_time()); ++i) {
      throw_if_stopped();
      const size_t begin = samples.size() * i / batches;
      const auto [value, figure] =
          loss(Batch(samples).subspan(begin, samples.size() * (i + 1) / batches - begin));
      part.adam->step(part.adam->gradient(value), step);
      figures.push_back(figure.detach());
    }
  }
  return at::stack(figures).mean().item<double>();
}

FlatForest EpisodeTrainer::forest_of(Batch batch, const std::function<bool()>& drops) const {
  std::vector<Decision> decisions;
  for (const Sample& sample : batch) decisions.push_back({sample.tree, &sample.episode->view.items});
  return {decisions, shape, drops};
}

at::Tensor EpisodeTrainer::read_roots(const nn::StateNet<nn::TorchOps>& net, Batch batch) {
  const FlatForest roots = forest_of(batch, [] { return true; });
  return net(ops, states_of(ops, net.encoder, roots));
}

at::Tensor EpisodeTrainer::penalties(std::span<const planning::ActionSet> sets) const {
  constexpr float kIllegal = -1e9F;  // finite, so that its share of the entropy is 0 and not NaN
  std::vector<float> values;
  for (const planning::ActionSet set : sets) {
    for (int action = 0; action < shape.actions; ++action)
      values.push_back(planning::holds(set, action) ? 0 : kIllegal);
  }
  return ops.copy(values, shape.actions);
}

at::Tensor EpisodeTrainer::root_penalties(Batch batch) const {
  std::vector<planning::ActionSet> sets;
  for (const Sample& sample : batch) sets.push_back(sample.tree->legal_actions);
  return penalties(sets);
}

}  // namespace coppice::training
