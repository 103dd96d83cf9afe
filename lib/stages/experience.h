// Where a trainer's episodes come from: its own play, or a stream.
#pragma once

#include <algorithm>

#include "core/parallel.h"
#include "domains/domain.h"
#include "nn/accelerator.h"
#include "planning/agent.h"
#include "stages/messages.h"
#include "stages/stock.h"
#include "stages/train.h"

namespace coppice::stages {

using planning::Episode;

// Plays the trainer's own episodes with its current weights.
class Collector {
 public:
  Collector(const Domain& domain, const EpisodeTrainOptions& options, Range budget, uint64_t seed,
            int threads)
      : domain_(domain), options_(options), budget_(budget), seed_(seed), threads_(threads) {}

  // Whole episodes on random instances, until they hold an epoch's steps.
  std::vector<Episode> collect(const nn::Model& model, int epoch, const Texts& instances) {
    const size_t wanted = options_.settings.steps_per_epoch;
    const size_t first_round = std::clamp<size_t>(wanted / 300, 2, 16);
    Rng rng(seed_, epoch, 1);
    std::vector<Episode> episodes;
    for (size_t steps = 0; steps < wanted && episodes.size() < wanted + first_round;) {
      // As many more as the lengths so far suggest.
      const size_t more = steps == 0 ? first_round : (wanted - steps) * episodes.size() / steps + 1;
      std::vector<planning::EpisodeRequest> requests(std::min(more, wanted));
      std::vector<std::shared_ptr<const std::string>> texts;
      texts.reserve(requests.size());
      for (auto& request : requests)
        request = {*texts.emplace_back(instances[rng.below(instances.size())]), rng.next()};
      for (Episode& episode : play(model, requests, true)) {
        steps += episode.steps.size();
        episodes.push_back(std::move(episode));
      }
    }
    return episodes;
  }

  // The mean greedy return at the largest budget, with the same noise each time.
  std::optional<double> validate(const nn::Model& model, const Texts& instances) {
    if (instances.empty()) return std::nullopt;
    Rng rng(seed_, 0, 3);
    constexpr size_t kAtOnce = 4096;
    double total = 0;
    for (size_t next = 0; next < instances.size();) {
      std::vector<planning::EpisodeRequest> requests(std::min(kAtOnce, instances.size() - next));
      std::vector<std::shared_ptr<const std::string>> texts;
      texts.reserve(requests.size());
      for (auto& request : requests) request = {*texts.emplace_back(instances[next++]), rng.next()};
      for (const Episode& episode : play(model, requests, false)) total += episode.total_reward;
    }
    return total / static_cast<double>(instances.size());
  }

 private:
  std::vector<Episode> play(const nn::Model& model, std::span<const planning::EpisodeRequest> requests,
                            bool for_training) {
    const auto accelerator =
        nn::has_wide_layers(model) ? nn::accelerator_for(options_.train.device, true) : nullptr;
    const planning::Agent agent(model, accelerator.get());
    planning::PlaySettings settings = agent.settings();
    options_.trees.apply_to(settings);
    settings.budget = for_training ? budget_ : Range{budget_.high, budget_.high};
    settings.sample = settings.keep_trees = for_training;
    if (for_training) settings.max_steps = options_.episode_steps.value_or(domain_.tuning().episode_steps);
    std::vector<Episode> episodes(requests.size());
    const size_t threads = threads_.count();
    const size_t size = std::min(episodes_per_batch(accelerator != nullptr, budget_.high),
                                 (requests.size() + threads - 1) / threads);
    threads_.for_each((requests.size() + size - 1) / size, [&](size_t batch) {
      const size_t first = batch * size;
      std::ranges::move(
          domain_.play(requests.subspan(first, std::min(size, requests.size() - first)), settings),
          &episodes[first]);
    });
    return episodes;
  }

  const Domain& domain_;
  const EpisodeTrainOptions& options_;
  Range budget_;
  uint64_t seed_;
  Threads threads_;
};

// PPO's ratio means nothing unless the episodes came from the weights that are being updated.
inline Episode on_policy_episode(const pb::Episode& message, const std::optional<ModelFile>& model) {
  if (!message.has_model())
    throw DataError("wanted episodes of a model, found those of {}", message.planner());
  const Domain& domain = find_domain(message.instance().domain());
  Episode episode = read_message(message, domain.episode_shape(), domain.view(message.instance().text()));
  if (!model)
    throw UsageError("training on episodes needs --model, the one that expand-trees played them with");
  if (message.model().weights_hash() != model->weights_hash(0)) {
    throw DataError("wanted episodes of the --model checkpoint (epoch {}), found those of another (epoch {})",
                    model->checkpoints()[0].epoch, message.model().epoch());
  }
  const auto has_targets = [](const planning::Tree& tree) { return !tree.search_policy.empty(); };
  if (model->checkpoints()[0].model.network == nn::kAlphaZeroNetwork &&
      !std::ranges::all_of(episode.trees, has_targets))
    throw DataError("wanted episodes of a search, found those of --planner {}", message.planner());
  return episode;
}

// The episodes of one update, in parts that each fit in memory. Their size is fixed, so that the weights do
// not depend on the machine.
class GivenEpisodes {
 public:
  explicit GivenEpisodes(const std::optional<ModelFile>& model) : model_(model) {}

  void add(const pb::Episode& message) {
    constexpr size_t kBytesInPart = 64 << 20;
    Episode episode = on_policy_episode(message, model_);
    largest_budget = std::max(largest_budget, episode.budget);
    constexpr size_t kBytesAroundATree = sizeof(planning::Tree) + 200;  // its arrays are allocated one by one
    const size_t bytes = 3 * message.ByteSizeLong() / 2 + kBytesAroundATree * message.trees_size() +
                         sizeof(float) * episode.view.items.features.size();
    episodes_.add(std::move(episode), bytes, [&] { return message.SerializeAsString(); });
    bytes_in_part_ += bytes;
    if (starts_.empty() || bytes_in_part_ > kBytesInPart) {
      starts_.push_back(episodes_.size() - 1);
      bytes_in_part_ = bytes;
    }
  }

  size_t parts() const { return starts_.size(); }

  std::vector<Episode> part(size_t number) const {
    std::vector<Episode> part((number + 1 < parts() ? starts_[number + 1] : episodes_.size()) -
                              starts_[number]);
    for (size_t i = 0; i < part.size(); ++i) part[i] = *episodes_[starts_[number] + i];
    return part;
  }

  int largest_budget = 0;

 private:
  const std::optional<ModelFile>& model_;
  Stock<Episode> episodes_{
      [this](const std::string& bytes) { return on_policy_episode(stocked<pb::Episode>(bytes), model_); }};
  std::vector<size_t> starts_;
  size_t bytes_in_part_ = 0;
};

}  // namespace coppice::stages
