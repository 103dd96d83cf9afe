#include "stages/solve.h"

#include "core/machine.h"
#include "nn/guides.h"
#include "stages/instance_stage.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

search::Settings search_settings(const SolveOptions& options, int threads) {
  search::Settings settings = options.search;
  const bool guided = options.model.given();
  settings.weight = options.weight.value_or(guided ? SolveOptions::kModelWeight : SolveOptions::kBoundWeight);
  if (options.algorithm == "astar") {
    if (options.weight.value_or(1) != 1)
      throw UsageError("astar has weight 1; use awa or wastar with --weight");
    settings.weight = 1;
  }
  settings.first = settings.first || options.algorithm == "wastar";
  settings.limits = search_limits(options.limits, threads);
  return settings;
}

// Names what usually differs between runs, so that evaluate keeps them apart.
std::string default_label(const SolveOptions& options, const search::Settings& settings) {
  std::string label = options.algorithm;
  if (options.algorithm != "astar") label += fmt::format(" w={}", settings.weight);
  if (options.search.first) label += " first";
  if (options.batch) label += fmt::format(" batch={}", settings.batch);
  if (settings.gap > 0) label += fmt::format(" gap={}", settings.gap);
  if (settings.bound_share != search::Settings().bound_share)
    label += fmt::format(" share={}", settings.bound_share);
  if (!options.space.bound.empty()) label += " bound=" + options.space.bound;
  if (options.space.successors == "steps") label += " steps";
  if (settings.limits.seconds != kForever) label += fmt::format(" {}s", settings.limits.seconds);
  if (options.limits.max_expansions) label += fmt::format(" max={}", settings.limits.expansions);
  if (options.limits.memory_bytes) label += fmt::format(" {}M", *options.limits.memory_bytes >> 20);
  return options.model.given() ? label + " " + options.model.label() : label;
}

}  // namespace

search::Limits search_limits(const LimitOptions& options, int threads) {
  search::Limits limits{.seconds = options.instance_seconds};
  limits.expansions = options.max_expansions.value_or(limits.expansions);
  limits.bytes = options.memory_bytes.value_or(usable_memory_bytes() / 4 * 3) / threads;
  return limits;
}

void solve_instances(stream::Job& job, const SolveOptions& options) {
  search::Settings settings = search_settings(options, job.options().threads);
  std::optional<ModelFile> model;
  GuideMaker make_guide;
  if (options.model.given()) {
    model.emplace(options.model.path, options.model.choice("best"), heuristic_networks(), job);
    make_guide =
        model->build(0, [&](const nn::Model& saved) { return nn::make_guides(saved, options.device); });
    settings.batch =
        options.batch.value_or(nn::is_large(model->checkpoints()[0].model) ? SolveOptions::kLargeBatch : 1);
  } else if (options.batch) {
    throw UsageError("--batch needs --model");
  }
  const std::string label = options.label.empty() ? default_label(options, settings) : options.label;

  map_each_instance(job, [&](const Domain& domain, const pb::Instance& instance, pb::Record& output) {
    const Stopwatch clock;
    pb::Solution& solution = *output.mutable_solution();
    if (model) {
      model->check_domain(domain.name());
      *solution.mutable_model() = model->use_on(instance, 0);
    }
    write_message(domain.solve(instance.text(), options.space, settings, make_guide), solution);
    *solution.mutable_instance() = instance;
    solution.set_label(label);
    solution.set_seconds(clock.seconds());
  });
}

void label_instances(stream::Job& job, search::LabelSettings settings, const LimitOptions& limits,
                     const std::string& label) {
  settings.limits = search_limits(limits, job.options().threads);
  map_each_instance(job, [&](const Domain& domain, const pb::Instance& instance, pb::Record& output) {
    const Stopwatch clock;
    Rng rng(job.seed(), stream::content_hash(instance));
    write_message(domain.label(instance.text(), settings, {}, rng), *output.mutable_tree());
    pb::Solution& solution = *output.mutable_tree()->mutable_solution();
    *solution.mutable_instance() = instance;
    solution.set_label(label.empty() ? "astar" : label);
    solution.set_seconds(clock.seconds());
  });
}

}  // namespace coppice::stages
