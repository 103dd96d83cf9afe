#include "stages/solve.h"

#include "core/machine.h"
#include "nn/guides.h"
#include "stages/instance_stage.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

// A search as the options and the domain's defaults make it.
struct Choice {
  search::Settings settings;
  std::string label;
};

void check(const SolveOptions& options) {
  const auto refuse_unless = [&](bool given, std::string_view option, std::string_view algorithm) {
    if (given && options.algorithm != algorithm)
      throw UsageError("{} needs --algorithm {}", option, algorithm);
  };
  refuse_unless(options.width.has_value(), "--width", "beam");
  refuse_unless(options.aspect.has_value(), "--aspect", "rectangle");
  if (options.algorithm == "astar" && options.weight.value_or(1) != 1)
    throw UsageError("astar has weight 1; use awa or wastar with --weight");
  if (options.algorithm == "ara" && options.weight.value_or(1) < 1)
    throw UsageError("ara lowers its weight to 1, so it starts at 1 or more");
  if (options.batch && !options.model.given()) throw UsageError("--batch needs --model");
}

// Names what usually differs between runs, so that evaluate keeps them apart.
std::string default_label(const SolveOptions& options, std::string label, const search::Settings& settings) {
  if (options.weight ? label != "astar" : label == "awa" || label == "wastar" || label == "ara")
    label += fmt::format(" w={}", settings.weight);
  if (settings.algorithm == search::Algorithm::kBeam) label += fmt::format(" width={}", settings.width);
  if (settings.algorithm == search::Algorithm::kRectangle && (options.aspect || settings.aspect > 1))
    label += fmt::format(" aspect={}", settings.aspect);
  if (options.search.first) label += " first";
  if (options.batch) label += fmt::format(" batch={}", settings.batch);
  if (settings.gap > 0) label += fmt::format(" gap={}", settings.gap);
  if (settings.bound_share != search::Settings().bound_share)
    label += fmt::format(" share={}", settings.bound_share);
  if (!options.space.bound.empty()) label += " bound=" + ModelOptions{options.space.bound, ""}.label();
  if (options.space.successors == "steps") label += " steps";
  if (settings.limits.seconds != kForever) label += fmt::format(" {}s", settings.limits.seconds);
  if (options.limits.max_expansions) label += fmt::format(" max={}", settings.limits.expansions);
  if (options.limits.memory_bytes) label += fmt::format(" {}M", *options.limits.memory_bytes >> 20);
  return options.model.given() ? label + " " + options.model.label() : label;
}

Choice choose(const SolveOptions& options, search::Settings settings, const Domain& domain) {
  using search::Algorithm;
  const UsualSearch usual = domain.usual_search(options.model.given());
  // These options are AWA*'s. Rectangle search ends a batch at each depth, and so seldom fills one.
  const bool asks_for_awa =
      options.weight || settings.first || settings.bound_share == 0 || settings.batch > 1;
  const LimitOptions& limits = options.limits;
  const bool may_be_cut =
      limits.instance_seconds != kForever || limits.max_expansions || limits.memory_bytes || settings.gap > 0;
  const std::string name = !options.algorithm.empty()                  ? options.algorithm
                           : asks_for_awa                              ? "awa"
                           : usual.astar_without_limits && !may_be_cut ? "astar"
                                                                       : usual.algorithm;
  settings.algorithm = name == "ara"         ? Algorithm::kAra
                       : name == "rectangle" ? Algorithm::kRectangle
                       : name == "beam"      ? Algorithm::kBeam
                                             : Algorithm::kAwa;
  settings.first = settings.first || name == "wastar";
  const double usual_weight = settings.first || name == "beam" ? usual.first_weight : usual.weight;
  settings.weight = options.weight.value_or(name == "astar" ? 1
                                            : name == "ara" ? SolveOptions::kAraWeight
                                                            : usual_weight);
  settings.width = options.width.value_or(settings.width);
  settings.aspect = options.aspect.value_or(usual.aspect);
  settings.scouts = name != "astar" && name != "wastar" && name != "beam" && settings.bound_share > 0;
  // --first and --max-expansions count expansions, where the guide's set-up is free.
  settings.puts_off_guide = !settings.first && !options.limits.max_expansions;
  if (name == "beam" && !options.batch) settings.batch = SolveOptions::kLargeBatch;
  return {settings, options.label.empty() ? default_label(options, name, settings) : options.label};
}

// For users' domains. It shows only some of the bounds that are too high.
void check_bound_held(const pb::Solution& solution, const Domain& domain) {
  if (!solution.has_cost() || solution.lower_bound() <= solution.cost()) return;
  throw DataError(
      "the bound of {} overestimates: it gave {}, and there is a plan of cost {}; check-domain shows where",
      domain.name(), solution.lower_bound(), solution.cost());
}

// The program takes some memory itself, and so do the tables that its threads share.
search::Limits less_shared(search::Limits limits, size_t shared_bytes, int threads) {
  constexpr uint64_t kProgramBytes = 10 << 20;
  limits.bytes = std::max(limits.bytes - std::min(limits.bytes, (kProgramBytes + shared_bytes) / threads),
                          limits.bytes / 8);
  return limits;
}

}  // namespace

search::Limits search_limits(const LimitOptions& options, int threads) {
  search::Limits limits{.seconds = options.instance_seconds};
  limits.expansions = options.max_expansions.value_or(limits.expansions);
  limits.run_bytes = options.memory_bytes.value_or(usable_memory_bytes() / 4 * 3);
  limits.bytes = limits.run_bytes / threads;
  return limits;
}

void solve_instances(stream::Job& job, const SolveOptions& options) {
  check(options);
  const int threads = job.options().threads;
  search::Settings settings = options.search;
  settings.limits = search_limits(options.limits, threads);
  std::optional<ModelFile> model;
  GuideMaker make_guide;
  if (options.model.given()) {
    model.emplace(options.model.path, options.model.choice("best"), guide_networks(), job);
    make_guide =
        model->build(0, [&](const nn::Model& saved) { return nn::make_guides(saved, options.device); });
    settings.batch =
        options.batch.value_or(nn::is_large(model->checkpoints()[0].model) ? SolveOptions::kLargeBatch : 1);
  }
  SpaceOptions space = options.space;
  std::optional<ModelFile> bound;
  if (names_a_model(space.bound)) {
    bound.emplace(std::exchange(space.bound, ""), "best", bound_networks(), job);
    space.learned = bound->build(0, nn::make_bound);
  }
  std::map<const Domain*, Choice> choices;
  for (const Domain* domain : all_domains()) choices[domain] = choose(options, settings, *domain);

  map_each_instance(job, [&](const Domain& domain, const pb::Instance& instance, pb::Record& output) {
    pb::Solution& solution = *output.mutable_solution();
    for (const auto* used : {&bound, &model}) {
      if (!*used) continue;
      (*used)->check_domain(domain.name());
      const bool was_seen = solution.model().seen_in_training();
      *solution.mutable_model() = (*used)->use_on(instance, 0);
      if (was_seen) solution.mutable_model()->set_seen_in_training(true);
    }
    domain.check_bound(space.bound);
    search::Settings own = choices.at(&domain).settings;
    own.limits = less_shared(own.limits, domain.prepare(instance.text(), space, own.limits), threads);
    const Stopwatch clock;
    write_message(domain.solve(instance.text(), space, own, make_guide), solution);
    check_bound_held(solution, domain);
    *solution.mutable_instance() = instance;
    solution.set_label(choices.at(&domain).label);
    solution.set_seconds(clock.seconds());
  });
}

void label_instances(stream::Job& job, search::LabelSettings settings, const LimitOptions& limits,
                     const std::string& label) {
  settings.limits = search_limits(limits, job.options().threads);
  map_each_instance(job, [&](const Domain& domain, const pb::Instance& instance, pb::Record& output) {
    search::LabelSettings own = settings;
    own.limits =
        less_shared(own.limits, domain.prepare(instance.text(), {}, own.limits), job.options().threads);
    const Stopwatch clock;
    Rng rng(job.seed(), stream::content_hash(instance));
    write_message(domain.label(instance.text(), own, {}, rng), *output.mutable_tree());
    pb::Solution& solution = *output.mutable_tree()->mutable_solution();
    check_bound_held(solution, domain);
    *solution.mutable_instance() = instance;
    solution.set_label(label.empty() ? "astar" : label);
    solution.set_seconds(clock.seconds());
  });
}

}  // namespace coppice::stages
