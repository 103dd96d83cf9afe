#include <algorithm>

#include "core/parallel.h"
#include "domains/domain.h"
#include "nn/accelerator.h"
#include "planning/agent.h"
#include "stages/expand.h"
#include "stages/messages.h"
#include "stages/training_run.h"

namespace coppice::stages {
namespace {

using planning::Episode;

// Plays the trainer's own episodes with its current weights.
class Collector {
 public:
  Collector(const Domain& domain, const EpisodeTrainOptions& options, Range budget, uint64_t seed,
            int threads)
      : domain_(domain), options_(options), budget_(budget), seed_(seed), threads_(threads) {}

  // Whole episodes on random instances, until they hold an epoch's steps.
  std::vector<Episode> collect(const nn::Model& model, int epoch, const std::vector<std::string>& instances) {
    const size_t wanted = options_.settings.steps_per_epoch;
    const size_t first_round = std::clamp<size_t>(wanted / 300, 2, 16);
    Rng rng(seed_, epoch, 1);
    std::vector<Episode> episodes;
    for (size_t steps = 0; steps < wanted && episodes.size() < wanted + first_round;) {
      // As many more as the lengths so far suggest.
      const size_t more = steps == 0 ? first_round : (wanted - steps) * episodes.size() / steps + 1;
      std::vector<planning::EpisodeRequest> requests(std::min(more, wanted));
      for (auto& request : requests) request = {instances[rng.below(instances.size())], rng.next()};
      for (Episode& episode : play(model, requests, true)) {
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

    double total = 0;
    for (const Episode& episode : play(model, requests, false)) total += episode.total_reward;
    return total / static_cast<double>(requests.size());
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
    const size_t size =
        std::min(episodes_per_batch(accelerator != nullptr), (requests.size() + threads - 1) / threads);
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
Episode on_policy_episode(const pb::Episode& message, const std::optional<ModelFile>& model) {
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

struct Method {
  Range usual_budget;
  bool reads_trees;
  std::function<nn::Model(const training::NetworkTask&)> untrained;
  // Puts options into the description that training starts from.
  std::function<void(nn::Model&)> adjust;
  std::function<std::unique_ptr<training::Trainer>(const training::EpisodeTask&)> make_trainer;
};

void train_on_episodes(stream::Job& job, TrainingRun& run, const EpisodeTrainOptions& options,
                       const Method& method) {
  std::vector<std::string> instances;
  std::vector<std::string> validation;
  std::vector<uint64_t> hashes;
  std::vector<Episode> given;
  const auto checked_text = [](const pb::Instance& instance) {
    const Domain& domain = find_domain(instance.domain());
    domain.replay(instance.text(), "");
    domain.view(instance.text());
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
  run.read_validation({stream::Kind::kInstance}, [&](const pb::Record& record) {
    validation.push_back(checked_text(record.instance()));
  });
  const Domain& domain = find_domain(run.domain());
  run.split(instances, hashes, validation, domain.tuning().held_back);

  const bool one_update = !given.empty();
  if (one_update && options.train.epochs.value_or(1) != 1)
    throw UsageError("episodes give exactly one update; leave out --epochs");
  const Range budget = options.trees.budget.value_or(method.usual_budget);
  const int largest =
      one_update ? std::ranges::max_element(given, {}, &Episode::budget)->budget : budget.high;
  Collector collector(domain, options, budget, job.seed(), job.options().threads);
  const training::Experience experience{
      [&](const nn::Model& model, int epoch) {
        return one_update ? std::move(given) : collector.collect(model, epoch, instances);
      },
      [&](const nn::Model& model) { return collector.validate(model, validation); }};

  const auto make_trainer = [&](training::Checkpoint start, const training::Hardware& hardware) {
    method.adjust(start.model);
    if (nn::has_learned_expansion(start.model) && options.train.epochs != 0)
      start.model.shape["largest_tree"] = std::max<double>(start.model.number("largest_tree"), largest);
    if (options.trees.exploration) start.model.shape["exploration"] = *options.trees.exploration;
    if (options.reward_scale) start.model.shape["reward_scale"] = *options.reward_scale;
    start.model.shape.emplace("gamma", domain.tuning().gamma);
    if (options.gamma) start.model.shape["gamma"] = *options.gamma;
    check_shape(start.model, domain);
    // The expansion policy's gradient is noisy, so it gains more from fresh episodes than from more passes.
    const bool one_pass = nn::has_learned_expansion(start.model) && !one_update;
    planning::Tuning usual = domain.tuning();
    if (one_pass) {
      usual.learning_rate *= 2;
      usual.entropy *= 0.3;
    }
    return method.make_trainer(
        {start, options.settings, usual, one_pass ? 1 : training::kUsualPasses, experience, hardware});
  };
  training::NetworkTask task{domain.name(), domain.episode_shape(), options.sizes, domain.tuning()};
  task.sizes.width =
      options.width.value_or(method.reads_trees ? task.tuning.tree_width : EpisodeTrainOptions::kStateWidth);
  run.train(method.untrained(task), make_trainer, one_update ? std::optional(1) : std::nullopt);
}

}  // namespace

void train_ppo(stream::Job& job, const PpoOptions& options) {
  TrainingRun run(job, options.train, {nn::kTreePolicyNetwork, nn::kStatePolicyNetwork});
  bool state = options.policy == "state";
  bool learned = options.expansion != "paper";
  const bool corrects = options.readout.empty() ? learned : options.readout == "added";
  if (run.model()) {
    const nn::Model& model = run.model()->checkpoints()[0].model;
    if ((!options.policy.empty() && state != (model.network == nn::kStatePolicyNetwork)) ||
        (!options.expansion.empty() && learned != nn::has_learned_expansion(model)) ||
        (!options.readout.empty() && corrects != model.shape.contains("corrects_state"))) {
      throw UsageError(
          "--model has another --policy, --expansion or --readout; leave the option out to go on with the "
          "model's");
    }
    state = model.network == nn::kStatePolicyNetwork;
    learned = nn::has_learned_expansion(model);
  }
  const bool dropout = options.ppo.message_dropout > 0;
  if (state && (dropout || !(options.expansion + options.readout).empty()))
    throw UsageError("--policy state has no tree, so no --expansion, --readout or --message-dropout");
  if (!state && learned && options.trees.exploration)
    throw UsageError("--exploration needs --expansion paper");

  const auto untrained = [&](training::NetworkTask task) {
    task.tuning.persistence = options.persistence.value_or(task.tuning.persistence);
    return state ? training::state_policy_model(task) : training::tree_policy_model(task, learned, corrects);
  };
  train_on_episodes(
      job, run, options,
      {{dropout ? 20 : 0, 20},
       !state,
       untrained,
       [](nn::Model& /*model*/) {},
       [&](const training::EpisodeTask& task) { return training::make_ppo_trainer(task, options.ppo); }});
}

void train_alphazero(stream::Job& job, const AlphaZeroOptions& options) {
  TrainingRun run(job, options.train, {nn::kAlphaZeroNetwork});
  const bool was_gumbel = run.model() && run.model()->checkpoints()[0].model.number("gumbel") != 0;
  const bool gumbel = options.planner.empty() ? was_gumbel : options.planner == "gumbel";
  if (gumbel && (!options.choose.empty() || options.trees.exploration == 0))
    throw UsageError("--planner gumbel takes no --choose, and an --exploration above 0");

  const auto untrained = [&](const training::NetworkTask& task) {
    return training::alphazero_model(task, gumbel);
  };
  const auto adjust = [&](nn::Model& model) {
    if ((std::exchange(model.shape["gumbel"], gumbel ? 1 : 0) != 0) != gumbel)
      model.shape["exploration"] =
          planning::usual_exploration(gumbel ? planning::Planner::kGumbel : planning::Planner::kAlphaZero);
    if (!options.choose.empty()) model.shape["acts_by_visits"] = options.choose == "visits" ? 1 : 0;
  };
  train_on_episodes(job, run, options,
                    {{20, 20}, false, untrained, adjust, [&](const training::EpisodeTask& task) {
                       return training::make_alphazero_trainer(task, options.value_weight);
                     }});
}

}  // namespace coppice::stages
