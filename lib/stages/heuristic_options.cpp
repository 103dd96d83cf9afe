#include "stages/heuristic_options.h"

namespace coppice::stages {
namespace {

using nn::HeuristicKind;

void refuse_unless(bool applies, bool given, std::string_view options, std::string_view what) {
  if (given && !applies) throw UsageError("{} only {}", options, what);
}

bool scrambles(Method method) { return method == Method::kDavi || method == Method::kWalk; }

void check(const HeuristicOptions& options, HeuristicKind kind, Method method, bool ranks) {
  if (ranks && scrambles(method)) {
    throw UsageError(
        "--loss lstar ranks the states on a plan against those off it, and davi and walk have no plans; use "
        "--loss l2, or --method bootstrap");
  }
  if (ranks && options.states.value_or(2) < 2)
    throw UsageError("--loss lstar compares states, so --states is at least 2");
  if (options.check_every > options.settings.updates_per_epoch)
    throw UsageError("--check-every counts within an epoch, so it is at most --updates");
  const LimitOptions& limits = options.limits;
  refuse_unless(ranks, options.temperature || options.regression_weight || !options.pairs.empty(),
                "--temperature, --regression-weight and --pairs are", "for --loss lstar");
  refuse_unless(method != Method::kSupervised,
                limits.max_expansions || limits.memory_bytes || limits.instance_seconds != kForever,
                "limits on search are", "for --method bootstrap, davi and walk");
  refuse_unless(method == Method::kBootstrap, options.round_instances || options.detours,
                "--round-instances and --detours are", "for --method bootstrap");
  refuse_unless(scrambles(method), options.scramble.has_value(), "--scramble is",
                "for --method davi and walk");
  refuse_unless(method == Method::kDavi, options.check_every || options.threshold,
                "--check-every and --threshold are", "for --method davi");
  refuse_unless(kind == HeuristicKind::kIncremental, options.tail.has_value(), "--tail is",
                "for --net incremental");
  refuse_unless(kind == HeuristicKind::kCoat, options.layers.has_value(), "--layers is", "for --net coat");
  refuse_unless(kind == HeuristicKind::kMlp, options.side.has_value(), "--side is", "for --net mlp");
  refuse_unless(kind != HeuristicKind::kIncremental, options.preset == "published", "--preset published is",
                "for --net cnn, coat and mlp");
  if (kind == HeuristicKind::kCoat && options.channels.value_or(0) % 32 != 0)
    throw UsageError("coat has two heads, so its --channels are a multiple of 32");
}

training::HeuristicSizes usual_sizes(HeuristicKind kind, bool published, const GuideTuning& tuning) {
  using Sizes = training::HeuristicSizes;
  if (kind == HeuristicKind::kCnn) return published ? Sizes{64, 7, 256} : Sizes{32, 2, 128};
  if (kind == HeuristicKind::kCoat) return published ? Sizes{64, 4, 256, 7} : Sizes{32, 1, 128, 3};
  if (kind == HeuristicKind::kMlp) return published ? Sizes{1008, 4, 5008} : Sizes{128, 2, 256};
  return {.channels = 32,
          .blocks = tuning.blocks,
          .embedding = tuning.embedding,
          .tail = tuning.tail,
          .one_hot = false};
}

}  // namespace

Recipe choose_recipe(const HeuristicOptions& options, HeuristicKind kind, Method method,
                     const GuideTuning& tuning) {
  const bool ranks = options.loss.empty() ? !scrambles(method) : options.loss == "lstar";
  check(options, kind, method, ranks);
  const training::HeuristicSizes usual = usual_sizes(kind, options.preset == "published", tuning);
  Recipe recipe{{options.channels.value_or(usual.channels), options.blocks.value_or(usual.blocks),
                 options.embedding.value_or(usual.embedding), options.layers.value_or(usual.layers),
                 options.tail.value_or(usual.tail), options.side.value_or(0),
                 options.planes.empty() ? usual.one_hot : options.planes == "one-hot"},
                options.settings};

  // These pay for every state, where the incremental network pays for every board.
  const bool by_state = kind == HeuristicKind::kCnn || kind == HeuristicKind::kCoat;
  training::HeuristicSettings& settings = recipe.settings;
  const auto given_or = [&](const training::HeuristicLoss& loss) {
    return training::HeuristicLoss{ranks, options.overestimate_weight.value_or(loss.overestimate_weight),
                                   options.regression_weight.value_or(loss.regression_weight),
                                   options.temperature.value_or(loss.temperature),
                                   options.pairs.empty() ? loss.open_pairs_only : options.pairs == "open"};
  };
  settings.loss = given_or({.overestimate_weight = ranks                     ? 128.0
                                                   : method == Method::kDavi ? 2.5
                                                   : method == Method::kWalk ? 1.0
                                                                             : 8.0,
                            .regression_weight = 0.005});
  settings.batch = options.batch.value_or(by_state && ranks ? 4
                                          : scrambles(method) && kind == HeuristicKind::kIncremental
                                              ? tuning.scrambled_instances
                                              : 32);
  settings.states = options.states.value_or(by_state                      ? (ranks ? 64 : 4)
                                            : kind == HeuristicKind::kMlp ? 32
                                            : scrambles(method)           ? tuning.scrambled_states
                                                                          : 128);

  recipe.bootstrap = {options.round_instances.value_or(by_state ? 200 : 2000),
                      options.detours.value_or(by_state ? 0 : 4),
                      given_or({.temperature = 16, .open_pairs_only = true})};
  training::DaviSettings& davi = recipe.davi;
  davi = {options.scramble.value_or(davi.most_moves),
          options.check_every.value_or(std::min(davi.check_every, settings.updates_per_epoch)),
          options.threshold.value_or(davi.threshold), method == Method::kWalk};
  const bool is_endless = scrambles(method) && tuning.has_one_board;
  settings.weight_decay = options.weight_decay.value_or(is_endless ? 0 : settings.weight_decay);
  recipe.held_back = is_endless ? 0 : by_state && method != Method::kSupervised ? 32 : 300;
  return recipe;
}

void fit_to_boards(Recipe& recipe, const HeuristicOptions& options, HeuristicKind kind, int most_cells) {
  recipe.settings.most_cells = most_cells;
  if (!options.states && (kind == HeuristicKind::kCnn || kind == HeuristicKind::kCoat))
    recipe.settings.states =
        std::clamp(training::boards_in_memory(kind, most_cells), 2, recipe.settings.states);
}

void check_shape(const HeuristicOptions& options, const nn::Model& wanted, const nn::Model& saved) {
  const bool preset = options.preset == "published";
  for (const auto& [key, given] : std::map<std::string, bool>{{"channels", options.channels || preset},
                                                              {"blocks", options.blocks || preset},
                                                              {"embedding", options.embedding || preset},
                                                              {"layers", options.layers.has_value()},
                                                              {"tail", options.tail.has_value()},
                                                              {"side", options.side.has_value()},
                                                              {"planes", !options.planes.empty()}}) {
    if (given && wanted.number(key) != saved.number(key)) {
      throw UsageError("the options ask for {} {}, and the --model, whose shape is kept, has {}", key,
                       wanted.number(key), saved.number(key));
    }
  }
}

}  // namespace coppice::stages
