#include <algorithm>

#include "stages/experience.h"
#include "stages/training_run.h"

namespace coppice::stages {
namespace {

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
  Texts instances;
  Texts validation;
  std::vector<uint64_t> hashes;
  GivenEpisodes given(run.model());
  const auto checked_text = [](const pb::Instance& instance) {
    const Domain& domain = find_domain(instance.domain());
    domain.replay(instance.text(), "");
    domain.view(instance.text());
    return instance.text();
  };
  run.read_input({stream::Kind::kInstance, stream::Kind::kEpisode}, [&](const pb::Record& record) {
    const uint64_t hash = stream::content_hash(*stream::instance_of(record));
    if (record.has_episode()) {
      given.add(record.episode());
      run.note_trained_on(hash);
    } else {
      instances.add(checked_text(record.instance()));
      hashes.push_back(hash);
    }
    if (given.parts() > 0 && !instances.empty()) throw DataError("wanted instances or episodes, found both");
  });
  run.read_validation({stream::Kind::kInstance},
                      [&](const pb::Record& record) { validation.add(checked_text(record.instance())); });
  const Domain& domain = find_domain(run.domain());
  run.split(instances, hashes, validation, domain.tuning().held_back);

  const bool one_update = given.parts() > 0;
  if (one_update && options.train.epochs.value_or(1) != 1)
    throw UsageError("episodes give exactly one update; leave out --epochs");
  const Range budget = options.trees.budget.value_or(method.usual_budget);
  const int largest = one_update ? given.largest_budget : budget.high;
  Collector collector(domain, options, budget, job.seed(), job.options().threads);
  const training::Experience experience{
      std::max<size_t>(given.parts(), 1),
      [&](const nn::Model& model, int epoch, size_t part) {
        return one_update ? given.part(part) : collector.collect(model, epoch, instances);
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
