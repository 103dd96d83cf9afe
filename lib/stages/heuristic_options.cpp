#include "stages/heuristic_options.h"

namespace coppice::stages {
namespace {

using nn::HeuristicKind;

void refuse_unless(bool applies, bool given, std::string_view options, std::string_view what) {
  if (given && !applies) throw UsageError("{} only {}", options, what);
}

bool scrambles(Method method) { return method == Method::kDavi || method == Method::kWalk; }

bool has_tail(HeuristicKind kind) {
  return kind == HeuristicKind::kIncremental || kind == HeuristicKind::kRecurrent;
}

void check(const HeuristicOptions& options, HeuristicKind kind, Method method, bool ranks) {
  refuse_unless(method == Method::kAnytime, options.loss == "auc", "--loss auc is",
                "for labelled trees, which come from expand-trees --planner astar");
  refuse_unless(method == Method::kAnytime, options.first_gap.has_value(), "--first-gap is",
                "for --loss auc");
  refuse_unless(method != Method::kAnytime, !options.pairs.empty(), "--pairs is", "for --loss lstar");
  refuse_unless(method != Method::kBound,
                !options.loss.empty() || !options.method.empty() || options.states || options.embedding ||
                    options.overestimate_weight || !options.planes.empty(),
                "--loss, --method, --states, --embedding, --overestimate-weight and --planes are",
                "for guides, and not for --admissible");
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
                "--temperature, --regression-weight and --pairs are", "for --loss lstar and auc");
  refuse_unless(method != Method::kSupervised,
                limits.max_expansions || limits.memory_bytes || limits.instance_seconds != kForever,
                "limits on search are", "for --method bootstrap, davi and walk, --loss auc and --admissible");
  refuse_unless(method == Method::kBootstrap, options.round_instances || options.detours,
                "--round-instances and --detours are", "for --method bootstrap");
  refuse_unless(scrambles(method), options.scramble.has_value(), "--scramble is",
                "for --method davi and walk");
  refuse_unless(method == Method::kDavi, options.check_every || options.threshold,
                "--check-every and --threshold are", "for --method davi");
  refuse_unless(has_tail(kind), options.tail.has_value(), "--tail is", "for --net incremental and recurrent");
  refuse_unless(kind == HeuristicKind::kCoat, options.layers.has_value(), "--layers is", "for --net coat");
  refuse_unless(kind == HeuristicKind::kMlp, options.side.has_value(), "--side is", "for --net mlp");
  refuse_unless(!nn::runs_once(kind), options.preset == "published", "--preset published is",
                "for --net cnn, coat and mlp");
  if (kind == HeuristicKind::kCoat && options.channels.value_or(0) % 32 != 0)
    throw UsageError("coat has two heads, so its --channels are a multiple of 32");
}

training::HeuristicSizes usual_sizes(HeuristicKind kind, bool published, const GuideTuning& tuning) {
  using Sizes = training::HeuristicSizes;
  if (kind == HeuristicKind::kCnn) return published ? Sizes{64, 7, 256} : Sizes{32, 2, 128};
  if (kind == HeuristicKind::kCoat) return published ? Sizes{64, 4, 256, 7} : Sizes{32, 1, 128, 3};
  if (kind == HeuristicKind::kMlp) return published ? Sizes{1008, 4, 5008} : Sizes{128, 2, 256};
  if (kind == HeuristicKind::kAdmissible)
    return {.channels = 32, .blocks = 3, .embedding = 0, .one_hot = false};
  // Its own distances replace the planes', which would take it out of its range on a larger board.
  if (kind == HeuristicKind::kRecurrent) return {.channels = 32, .blocks = 1, .embedding = 64, .tail = 32};
  return {.channels = 32,
          .blocks = tuning.blocks,
          .embedding = tuning.embedding,
          .tail = tuning.tail,
          .one_hot = false};
}

training::HeuristicLoss usual_loss(Method method, bool ranks) {
  if (method == Method::kAnytime)
    return {.regression_weight = 0.01, .temperature = 0.5, .gap_before_a_plan = 0.5};
  if (ranks) return {.overestimate_weight = 128, .regression_weight = 0.005};
  return {.overestimate_weight = method == Method::kDavi ? 2.5 : method == Method::kWalk ? 1.0 : 8.0};
}

// These pay for every state, where the incremental network pays for every board.
bool pays_by_state(HeuristicKind kind) { return kind == HeuristicKind::kCnn || kind == HeuristicKind::kCoat; }

// The instances in an update, and the states from each.
std::pair<int, int> usual_batch(HeuristicKind kind, Method method, bool ranks, const GuideTuning& tuning) {
  if (method == Method::kBound) return {8, 1};
  if (pays_by_state(kind)) return ranks ? std::pair(4, 64) : std::pair(32, 4);
  if (kind == HeuristicKind::kMlp) return {32, 32};
  if (method == Method::kAnytime) return {16, 64};
  return scrambles(method) ? std::pair(tuning.scrambled_instances, tuning.scrambled_states)
                           : std::pair(32, 128);
}

}  // namespace

Recipe choose_recipe(const HeuristicOptions& options, HeuristicKind kind, Method method,
                     const GuideTuning& tuning) {
  const bool ranks =
      options.loss.empty() ? !scrambles(method) && method != Method::kBound : options.loss != "l2";
  check(options, kind, method, ranks);
  const training::HeuristicSizes usual = usual_sizes(kind, options.preset == "published", tuning);
  Recipe recipe{{options.channels.value_or(usual.channels), options.blocks.value_or(usual.blocks),
                 options.embedding.value_or(usual.embedding), options.layers.value_or(usual.layers),
                 options.tail.value_or(usual.tail), options.side.value_or(0),
                 options.planes.empty() ? usual.one_hot : options.planes == "one-hot"},
                options.settings};

  const bool by_state = pays_by_state(kind);
  training::HeuristicSettings& settings = recipe.settings;
  const auto given_or = [&](const training::HeuristicLoss& loss) {
    return training::HeuristicLoss{ranks,
                                   options.overestimate_weight.value_or(loss.overestimate_weight),
                                   options.regression_weight.value_or(loss.regression_weight),
                                   options.temperature.value_or(loss.temperature),
                                   options.pairs.empty() ? loss.open_pairs_only : options.pairs == "open",
                                   method == Method::kAnytime,
                                   options.first_gap.value_or(loss.gap_before_a_plan)};
  };
  settings.loss = given_or(usual_loss(method, ranks));
  const auto [batch, states] = usual_batch(kind, method, ranks, tuning);
  settings.batch = options.batch.value_or(batch);
  settings.states = options.states.value_or(states);

  recipe.bootstrap = {options.round_instances.value_or(by_state ? 200 : 2000),
                      options.detours.value_or(by_state ? 0 : 4),
                      given_or({.temperature = 16, .open_pairs_only = true})};
  training::DaviSettings& davi = recipe.davi;
  davi = {options.scramble.value_or(davi.most_moves),
          options.check_every.value_or(std::min(davi.check_every, settings.updates_per_epoch)),
          options.threshold.value_or(davi.threshold), method == Method::kWalk};
  settings.learning_rate =
      options.learning_rate.value_or(method == Method::kBound ? 5e-4 : settings.learning_rate);
  const bool is_endless = scrambles(method) && tuning.has_one_board;
  settings.weight_decay = options.weight_decay.value_or(is_endless ? 0 : settings.weight_decay);
  recipe.held_back = is_endless ? 0 : by_state && method != Method::kSupervised ? 32 : 300;
  recipe.expansions = method == Method::kAnytime || method == Method::kBound
                          ? HeuristicOptions::kRegrownExpansions
                          : HeuristicOptions::kExpansions;
  return recipe;
}

void fit_to_boards(Recipe& recipe, const HeuristicOptions& options, HeuristicKind kind, int most_cells) {
  recipe.settings.most_cells = most_cells;
  if (!options.states && pays_by_state(kind))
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
