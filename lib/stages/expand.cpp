#include "stages/expand.h"

#include <algorithm>

#include "core/text.h"
#include "nn/accelerator.h"
#include "planning/agent.h"
#include "stages/instance_stage.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

using planning::Planner;

std::string_view name_of(Planner planner) { return planning::kPlannerNames[static_cast<size_t>(planner)]; }

// An option that belongs to one planner is refused for the others.
void check_options(const ExpandOptions& options, const planning::PlaySettings& settings) {
  const Planner planner = settings.planner;
  const auto refuse_if = [&](bool given, std::string_view option, bool applies) {
    if (given && !applies) throw UsageError("{} does not apply to --planner {}", option, name_of(planner));
  };
  refuse_if(!options.expansion.empty(), "--expansion", planner == Planner::kGnn);
  refuse_if(options.largest_tree.has_value(), "--largest-tree", planner == Planner::kGnn);
  refuse_if(!options.choose.empty(), "--choose", planner == Planner::kAlphaZero);
  refuse_if(options.rollout_steps || options.free_rollouts, "a rollout", planner == Planner::kMcts);
  if (options.trees.exploration && settings.learned_expansion)
    throw UsageError("--exploration needs --expansion paper");
  if (planner == Planner::kGumbel && settings.exploration == 0)
    throw UsageError("--planner gumbel needs an --exploration above 0");
}

class EpisodeMaker {
 public:
  EpisodeMaker(stream::Job& job, const ExpandOptions& options) : options_(options), seed_(job.seed()) {
    if (options.model.given()) {
      const auto choice = options.each_checkpoint
                              ? ModelFile::kEvery
                              : options.model.choice(options.act == "sample" ? "last" : "best");
      model_.emplace(options.model.path, choice,
                     Networks{nn::kTreePolicyNetwork, nn::kStatePolicyNetwork, nn::kAlphaZeroNetwork}, job);
      const bool wide = nn::has_wide_layers(model_->checkpoints()[0].model);
      const auto accelerator = nn::accelerator_for(options.device, wide);
      const auto make_agent = [&](const nn::Model& model) {
        return planning::Agent(model, accelerator.get());
      };
      for (size_t i = 0; i < model_->checkpoints().size(); ++i)
        agents_.push_back(model_->build(i, make_agent));
      // Only a network gains from playing episodes together.
      batch_ = episodes_per_batch(accelerator && wide, options.trees.budget.value_or(Range()).high);
    }
    for (const planning::Agent& agent : agents_) settings_.push_back(with_options(agent.settings()));
    if (agents_.empty()) settings_.push_back(with_options({}));
  }

  size_t batch() const { return batch_; }
  size_t outputs_per_input() const { return settings_.size(); }

  std::vector<pb::Record> play(std::span<const pb::Record> inputs) const {
    std::vector<pb::Record> outputs(inputs.size() * outputs_per_input());
    for (size_t first = 0, end = 0; first < inputs.size(); first = end) {
      const pb::Instance& instance = inputs[first].instance();
      while (end < inputs.size() && inputs[end].instance().domain() == instance.domain()) ++end;
      const Domain& domain = *on_instance(instance, [&] { return &find_domain(instance.domain()); });
      for (size_t checkpoint = 0; checkpoint < outputs_per_input(); ++checkpoint) {
        play_run(domain, inputs.subspan(first, end - first), checkpoint,
                 std::span(outputs).subspan(first * outputs_per_input()));
      }
    }
    return outputs;
  }

 private:
  planning::PlaySettings with_options(planning::PlaySettings settings) const {
    if (const auto* name = std::ranges::find(planning::kPlannerNames, options_.planner);
        name != planning::kPlannerNames.end()) {
      const auto wanted = static_cast<Planner>(name - planning::kPlannerNames.begin());
      if (settings.agent != nullptr && !settings.agent->can_run(wanted))
        throw UsageError("--planner {} cannot use this model, which is for {}", *name,
                         name_of(settings.planner));
      if (std::exchange(settings.planner, wanted) != wanted)
        settings.exploration = planning::usual_exploration(wanted);
    }
    if (options_.expansion == "learned" && !settings.learned_expansion)
      throw UsageError("--expansion learned needs a model that was trained with it");
    if (options_.expansion == "paper") settings.learned_expansion = false;
    settings.largest_tree =
        options_.largest_tree.value_or(settings.learned_expansion ? settings.largest_tree : 0);
    if (!options_.choose.empty()) settings.acts_by_visits = options_.choose == "visits";
    options_.trees.apply_to(settings);
    settings.sample = options_.act == "sample";
    settings.keep_trees = !options_.no_trees;
    settings.max_steps = options_.steps.value_or(settings.max_steps);
    settings.rollout_steps = options_.rollout_steps;
    settings.free_rollouts = options_.free_rollouts;
    check_options(options_, settings);
    return settings;
  }

  // Also checks the instance. Those that look the same to a network, as in other units, draw the same
  // numbers.
  uint64_t random_key(const Domain& domain, const pb::Instance& instance) const {
    domain.replay(instance.text(), "");
    const std::vector<float> seen =
        model_ ? domain.view(instance.text()).items.features : std::vector<float>();
    return seen.empty()
               ? stream::content_hash(instance)
               : hash_bytes({reinterpret_cast<const char*>(seen.data()), seen.size() * sizeof(float)});
  }

  // Instances of one domain, with one checkpoint.
  void play_run(const Domain& domain, std::span<const pb::Record> inputs, size_t checkpoint,
                std::span<pb::Record> outputs) const {
    const planning::PlaySettings& settings = settings_[checkpoint];
    uint64_t epoch = 0;
    if (model_) {
      const training::Checkpoint& saved = model_->checkpoints()[checkpoint];
      model_->check_domain(domain.name());
      check_shape(saved.model, domain);
      // A loop of updates may reuse one seed, and each round needs new draws.
      if (settings.sample) epoch = saved.epoch;
    }

    std::vector<planning::EpisodeRequest> requests;
    for (const pb::Record& input : inputs) {
      const pb::Instance& instance = input.instance();
      const uint64_t key = on_instance(instance, [&] { return random_key(domain, instance); });
      requests.push_back({instance.text(), Rng(seed_, key, epoch).next()});
    }
    const Stopwatch clock;
    const std::vector<planning::Episode> episodes = domain.play(requests, settings);

    // The episodes ran together, so each is charged its share of the time by the work that it did.
    const auto work = [](const planning::Episode& episode) {
      return static_cast<double>(1 + episode.transitions + episode.steps.size());
    };
    double all_work = 0;
    for (const auto& episode : episodes) all_work += work(episode);
    const double seconds = clock.seconds();
    for (size_t i = 0; i < episodes.size(); ++i) {
      pb::Episode& message = *outputs[i * outputs_per_input() + checkpoint].mutable_episode();
      write_message(episodes[i], message);
      *message.mutable_instance() = inputs[i].instance();
      if (model_) *message.mutable_model() = model_->use_on(inputs[i].instance(), checkpoint);
      message.set_label(label(checkpoint));
      message.set_planner(std::string(name_of(settings.planner)));
      message.set_sampled(settings.sample);
      message.set_seconds(seconds * work(episodes[i]) / all_work);
    }
  }

  // The default names what usually differs between runs, so that evaluate keeps them apart.
  std::string label(size_t checkpoint) const {
    if (!options_.label.empty()) return options_.label;
    const planning::PlaySettings& settings = settings_[checkpoint];
    std::string label(name_of(settings.planner));
    if (planning::has_budget(settings.planner)) label += " budget=" + to_text(settings.budget);
    if (options_.trees.exploration) label += fmt::format(" c={}", *options_.trees.exploration);
    if (!options_.expansion.empty()) label += " " + options_.expansion;
    if (options_.largest_tree) label += fmt::format(" largest={}", *options_.largest_tree);
    if (!options_.choose.empty()) label += " by " + options_.choose;
    if (settings.rollout_steps) label += fmt::format(" rollout={}", *settings.rollout_steps);
    if (settings.free_rollouts) label += " free";
    if (settings.reuse_tree) label += " reuse";
    if (settings.model_error > 0) label += fmt::format(" error={}", settings.model_error);
    if (settings.sample) label += " sample";
    if (options_.steps) label += fmt::format(" steps={}", *options_.steps);
    if (model_) label += " " + options_.model.label();
    if (options_.each_checkpoint) label += fmt::format(" epoch={}", model_->checkpoints()[checkpoint].epoch);
    return label;
  }

  const ExpandOptions& options_;
  uint64_t seed_;
  size_t batch_ = 1;
  std::optional<ModelFile> model_;
  std::vector<planning::Agent> agents_;
  std::vector<planning::PlaySettings> settings_;  // for each checkpoint
};

}  // namespace

void TreeOptions::apply_to(planning::PlaySettings& settings) const {
  settings.budget = budget.value_or(settings.budget);
  settings.exploration = static_cast<float>(exploration.value_or(settings.exploration));
  settings.reuse_tree = reuse;
  settings.model_error = model_error;
}

void check_shape(const nn::Model& model, const Domain& domain) {
  if (planning::shape_of(model) != domain.episode_shape()) {
    throw DataError("the model's observations or actions are not those of {}", domain.name());
  }
}

void expand_trees(stream::Job& job, const ExpandOptions& options) {
  const bool has_model = options.model.given();
  const std::string& planner = options.planner;
  if (!planner.empty() && has_model == (planner == "mcts" || planner == "random" || planner == "astar")) {
    throw UsageError("--planner {} {}", planner,
                     has_model ? "uses no --model" : "needs a --model from train-ppo or train-alphazero");
  }
  if (options.each_checkpoint && (!has_model || !options.model.checkpoint.empty())) {
    throw UsageError("--each-checkpoint needs --model, and no --checkpoint");
  }
  if (planner == "astar") {
    if (options.trees.given() || options.steps || options.no_trees || options.act != "greedy" ||
        options.rollout_steps || options.largest_tree || options.free_rollouts ||
        !(options.expansion + options.choose).empty()) {
      throw UsageError(
          "--budget and the other options for episodes do not apply to --planner astar, which "
          "--max-expansions bounds");
    }
    return label_instances(job, options.labelling, options.limits, options.label);
  }
  if (options.limits.instance_seconds != kForever || options.limits.max_expansions ||
      options.limits.memory_bytes) {
    throw UsageError(
        "--instance-time, --max-expansions and --memory-limit are for --planner astar; episodes are "
        "bounded by --budget and --steps");
  }

  const EpisodeMaker maker(job, options);
  map_instances(job, {[&](std::span<pb::Record> inputs) { return maker.play(inputs); }, maker.batch(),
                      maker.outputs_per_input()});
}

}  // namespace coppice::stages
