#include <algorithm>

#include "core/parallel.h"
#include "domains/domain.h"
#include "stages/expand.h"
#include "stages/messages.h"
#include "stages/training_run.h"

namespace coppice::stages {
namespace {

using planning::Episode;

// Plays the trainer's own episodes with its current weights.
class Collector {
 public:
  Collector(const Domain& domain, const PpoOptions& options, uint64_t seed, int threads)
      : domain_(domain), options_(options), seed_(seed), threads_(threads) {}

  // Whole episodes on random instances, until they hold an epoch's steps.
  std::vector<Episode> collect(const nn::Model& model, int epoch, const std::vector<std::string>& instances) {
    constexpr size_t kFirstRound = 16;
    const size_t wanted = options_.settings.steps_per_epoch;
    Rng rng(seed_, epoch, 1);
    std::vector<Episode> episodes;
    for (size_t steps = 0; steps < wanted && episodes.size() < wanted + kFirstRound;) {
      // As many more as the lengths so far suggest.
      const size_t more = steps == 0 ? kFirstRound : (wanted - steps) * episodes.size() / steps + 1;
      std::vector<planning::EpisodeRequest> requests(std::min(more, wanted));
      for (auto& request : requests) request = {instances[rng.below(instances.size())], rng.next()};
      for (Episode& episode : play(model, requests, {.budget = options_.budget, .sample = true})) {
        steps += episode.steps.size();
        episodes.push_back(std::move(episode));
      }
    }
    return episodes;
  }

  // The mean greedy return at the largest budget, with the same noise each time.
  std::optional<double> validate(const nn::Model& model, const std::vector<std::string>& instances) {
    if (instances.empty()) return std::nullopt;
    Rng rng(seed_, 0, 3);
    std::vector<planning::EpisodeRequest> requests(instances.size());
    for (size_t i = 0; i < requests.size(); ++i) requests[i] = {instances[i], rng.next()};
    const int budget = options_.budget.high;
    double total = 0;
    for (const Episode& episode : play(model, requests, {.budget = {budget, budget}, .keep_trees = false}))
      total += episode.total_reward;
    return total / static_cast<double>(requests.size());
  }

 private:
  std::vector<Episode> play(const nn::Model& model, std::span<const planning::EpisodeRequest> requests,
                            planning::PlaySettings settings) {
    nn::CpuOps::Parameters parameters(model);
    const nn::PolicyNet<nn::CpuOps> net(model, parameters);
    settings.planner = planning::Planner::kGnn;
    settings.policy = &net;
    settings.exploration = static_cast<float>(model.number("exploration"));
    std::vector<Episode> episodes(requests.size());
    const size_t threads = threads_.count();
    const size_t size = std::min(kEpisodesPerBatch, (requests.size() + threads - 1) / threads);
    threads_.for_each((requests.size() + size - 1) / size, [&](size_t batch) {
      const size_t first = batch * size;
      std::ranges::move(
          domain_.play(requests.subspan(first, std::min(size, requests.size() - first)), settings),
          &episodes[first]);
    });
    return episodes;
  }

  const Domain& domain_;
  const PpoOptions& options_;
  uint64_t seed_;
  Threads threads_;
};

// PPO's ratio means nothing unless the episodes came from the weights that are being updated.
Episode on_policy_episode(const pb::Episode& message, const std::optional<ModelFile>& model) {
  if (!message.has_model())
    throw DataError("wanted episodes of a tree policy, found those of {}", message.planner());
  Episode episode = read_message(message, find_domain(message.instance().domain()).episode_shape());
  if (!model)
    throw UsageError("training on episodes needs --model, the one that expand-trees played them with");
  if (message.model().weights_hash() != model->weights_hash(0)) {
    throw DataError("wanted episodes of the --model checkpoint (epoch {}), found those of another (epoch {})",
                    model->checkpoints()[0].epoch, message.model().epoch());
  }
  return episode;
}

}  // namespace

void train_ppo(stream::Job& job, const PpoOptions& options) {
  TrainingRun run(job, options.train, nn::kTreePolicyNetwork);
  std::vector<std::string> instances;
  std::vector<std::string> validation;
  std::vector<uint64_t> hashes;
  std::vector<Episode> given;
  const auto checked_text = [](const pb::Instance& instance) {
    find_domain(instance.domain()).replay(instance.text(), "");
    return instance.text();
  };
  run.read_input({stream::Kind::kInstance, stream::Kind::kEpisode}, [&](const pb::Record& record) {
    const uint64_t hash = stream::content_hash(*stream::instance_of(record));
    if (record.has_episode()) {
      given.push_back(on_policy_episode(record.episode(), run.model()));
      run.note_trained_on(hash);
    } else {
      instances.push_back(checked_text(record.instance()));
      hashes.push_back(hash);
    }
    if (!given.empty() && !instances.empty()) throw DataError("wanted instances or episodes, found both");
  });
  run.read_validation(stream::Kind::kInstance, [&](const pb::Record& record) {
    validation.push_back(checked_text(record.instance()));
  });
  run.split(instances, hashes, validation);

  const bool one_update = !given.empty();
  if (one_update && options.train.epochs.value_or(1) != 1)
    throw UsageError("episodes give exactly one update; leave out --epochs");
  const Domain& domain = find_domain(run.domain());
  Collector collector(domain, options, job.seed(), job.options().threads);
  const training::Experience experience{
      [&](const nn::Model& model, int epoch) {
        return one_update ? std::move(given) : collector.collect(model, epoch, instances);
      },
      [&](const nn::Model& model) { return collector.validate(model, validation); }};

  const auto make_trainer = [&](training::Checkpoint start, const training::Hardware& hardware) {
    if (options.exploration) start.model.shape["exploration"] = *options.exploration;
    if (options.reward_scale) start.model.shape["reward_scale"] = *options.reward_scale;
    check_shape(start.model, domain);
    return training::make_ppo_trainer(start, options.settings, experience, hardware);
  };
  run.train(training::tree_policy_model(domain.name(), domain.episode_shape(), options.settings),
            make_trainer, one_update ? std::optional(1) : std::nullopt);
}

}  // namespace coppice::stages
