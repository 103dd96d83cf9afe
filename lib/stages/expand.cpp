#include "stages/expand.h"

#include <algorithm>

#include "stages/instance_stage.h"

namespace coppice::stages {
namespace {

using PolicyNet = nn::PolicyNet<nn::CpuOps>;

class EpisodeMaker {
 public:
  EpisodeMaker(stream::Job& job, const ExpandOptions& options, std::string planner)
      : options_(options), planner_(std::move(planner)), seed_(job.seed()) {
    settings_.planner = planner_ == "gnn"    ? planning::Planner::kGnn
                        : planner_ == "mcts" ? planning::Planner::kMcts
                                             : planning::Planner::kRandom;
    settings_.budget = options.budget.value_or(settings_.budget);
    settings_.sample = options.act == "sample";
    settings_.keep_trees = !options.no_trees;
    settings_.max_steps = options.steps.value_or(settings_.max_steps);
    if (planner_ == "gnn") {
      const auto choice = options.each_checkpoint ? ModelFile::kEvery
                                                  : options.model.choice(settings_.sample ? "last" : "best");
      model_.emplace(options.model.path, choice, nn::kTreePolicyNetwork, job);
      for (size_t i = 0; i < model_->checkpoints().size(); ++i)
        nets_.push_back(model_->network<PolicyNet, nn::CpuOps>(i));
    }
  }

  size_t outputs_per_input() const { return std::max<size_t>(nets_.size(), 1); }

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
  // Instances of one domain, with one checkpoint.
  void play_run(const Domain& domain, std::span<const pb::Record> inputs, size_t checkpoint,
                std::span<pb::Record> outputs) const {
    planning::PlaySettings settings = settings_;
    uint64_t epoch = 0;
    if (model_) {
      const training::Checkpoint& saved = model_->checkpoints()[checkpoint];
      model_->check_domain(domain.name());
      check_shape(saved.model, domain);
      settings.policy = &nets_[checkpoint];
      settings.exploration = static_cast<float>(saved.model.number("exploration"));
      // A loop of updates may reuse one seed, and each round needs new draws.
      if (settings.sample) epoch = saved.epoch;
    }
    settings.exploration = static_cast<float>(options_.exploration.value_or(settings.exploration));

    std::vector<planning::EpisodeRequest> requests;
    for (const pb::Record& input : inputs) {
      const pb::Instance& instance = input.instance();
      on_instance(instance, [&] { domain.replay(instance.text(), ""); });
      requests.push_back({instance.text(), Rng(seed_, stream::content_hash(instance), epoch).next()});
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
      message.set_planner(planner_);
      message.set_sampled(settings.sample);
      message.set_seconds(seconds * work(episodes[i]) / all_work);
    }
  }

  // The default names what usually differs between runs, so that evaluate keeps them apart.
  std::string label(size_t checkpoint) const {
    if (!options_.label.empty()) return options_.label;
    std::string label = planner_;
    if (planner_ != "random") label += " budget=" + to_text(settings_.budget);
    if (options_.exploration) label += fmt::format(" c={}", *options_.exploration);
    if (settings_.sample) label += " sample";
    if (options_.steps) label += fmt::format(" steps={}", *options_.steps);
    if (model_) label += " " + options_.model.label();
    if (options_.each_checkpoint) label += fmt::format(" epoch={}", model_->checkpoints()[checkpoint].epoch);
    return label;
  }

  const ExpandOptions& options_;
  std::string planner_;
  uint64_t seed_;
  planning::PlaySettings settings_;
  std::optional<ModelFile> model_;
  std::vector<PolicyNet> nets_;
};

}  // namespace

void check_shape(const nn::Model& model, const Domain& domain) {
  const planning::Shape shape = domain.episode_shape();
  if (model.size("observation") != shape.observation_size || model.size("actions") != shape.actions) {
    throw DataError("the model's observations or actions are not those of {}", domain.name());
  }
}

void expand_trees(stream::Job& job, const ExpandOptions& options) {
  const bool has_model = options.model.given();
  const std::string planner = !options.planner.empty() ? options.planner : has_model ? "gnn" : "mcts";
  if (has_model != (planner == "gnn")) {
    throw UsageError("--planner {} {}", planner,
                     has_model ? "uses no --model" : "needs a --model from train-ppo");
  }
  if (options.each_checkpoint && (!has_model || !options.model.checkpoint.empty())) {
    throw UsageError("--each-checkpoint needs --model, and no --checkpoint");
  }
  if (planner == "astar") {
    if (options.budget || options.exploration || options.steps || options.no_trees ||
        options.act != "greedy") {
      throw UsageError(
          "--budget, --exploration, --steps, --no-trees and --act are for episodes; --max-expansions bounds "
          "--planner astar");
    }
    return label_instances(job, options.labelling, options.limits, options.label);
  }
  if (options.limits.instance_seconds != kForever || options.limits.max_expansions ||
      options.limits.memory_bytes) {
    throw UsageError(
        "--instance-time, --max-expansions and --memory-limit are for --planner astar; episodes are "
        "bounded by --budget and --steps");
  }

  const EpisodeMaker maker(job, options, planner);
  // Only a network gains from playing episodes together.
  map_instances(job, {[&](std::span<pb::Record> inputs) { return maker.play(inputs); },
                      has_model ? kEpisodesPerBatch : 1, maker.outputs_per_input()});
}

}  // namespace coppice::stages
