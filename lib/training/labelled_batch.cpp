#include "training/labelled_batch.h"

#include <algorithm>

namespace coppice::training {
namespace {

// Search leaves a state with a lower bound as soon as that shows it to be no better than the plan, so the
// bound is taught with a margin. A dead end's cost is infinite.
float margin(search::Knowledge knowledge) {
  return knowledge == search::Knowledge::kDeadEnd   ? 20.0F
         : knowledge == search::Knowledge::kAtLeast ? 3.0F
                                                    : 0.0F;
}

std::span<const Piece> pieces_of(const Example& example, size_t state) {
  const size_t count = example.pieces.size() / example.states.size();
  return std::span(example.pieces).subspan(state * count, count);
}

// An even draw, in the same order.
void keep_at_most(std::vector<int32_t>& items, size_t count, Rng& rng) {
  size_t kept = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (rng.below(items.size() - i) < count - kept) items[kept++] = items[i];
  }
  items.resize(kept);
}

}  // namespace

Ranking draw_ranking(const Example& example, Rng& rng) {
  const std::vector<Example::State>& states = example.states;
  const auto total = [&](int32_t state) { return states[state].g + states[state].cost_to_go; };
  // A plan is named by its first state. Any other state belongs with its parent.
  std::vector<int32_t> plan_of(states.size());
  std::vector<int32_t> detours;
  for (int32_t i = 1; i < std::ssize(states); ++i) {
    const int32_t above = plan_of[states[i].parent];
    plan_of[i] = states[i].is_exact() && total(i) != total(above) ? detours.emplace_back(i) : above;
  }
  const int32_t plan = detours.empty() || rng.uniform() < 0.5 ? 0 : detours[rng.below(detours.size())];

  Ranking ranking{{plan}, {}, std::vector<float>(states.size(), states[plan].g)};
  for (int32_t i = plan + 1; i < std::ssize(states); ++i) {
    if (plan_of[states[i].parent] != plan) continue;
    const bool on = plan_of[i] == plan && states[i].is_exact();
    (on ? ranking.on_plan : ranking.off_plan).push_back(i);
    ranking.fork_g[i] = on ? states[i].g : ranking.fork_g[states[i].parent];
  }
  std::ranges::stable_sort(ranking.on_plan, {}, [&](int32_t state) { return states[state].g; });
  return ranking;
}

void LabelledBatch::add_example(const Example& example, const HeuristicSettings& settings, Rng& rng) {
  inputs.set_board(example.board, static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)));
  const size_t most = settings.states;
  if (settings.loss.ranks) {
    Ranking ranking = draw_ranking(example, rng);
    keep_at_most(ranking.on_plan, most - std::min(most / 2, ranking.off_plan.size()), rng);
    keep_at_most(ranking.off_plan, most - ranking.on_plan.size(), rng);
    return add_ranking(example, ranking, settings.loss.open_pairs_only, rng);
  }
  for (size_t i = 0; i < most; ++i) {
    add_labelled(example, rng.below(example.states.size()), 1 / static_cast<float>(most));
  }
}

void LabelledBatch::add_curve(const Example& example, const search::LabelledTree& tree,
                              const HeuristicSettings& settings, Rng& rng) {
  inputs.set_board(example.board, static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)));
  for (const int32_t id : curves.add(tree, static_cast<int32_t>(inputs.states()), settings.states,
                                     static_cast<float>(settings.loss.gap_before_a_plan))) {
    const auto& node = tree.nodes[id];
    add_target(node.pieces, node.base, 0, false, 0);
    anchors.insert(anchors.end(), {node.g + node.base - example.states[0].cost_to_go, 1});
  }
  const int labelled = (settings.states + 1) / 2;
  for (int i = 0; i < labelled; ++i) {
    add_labelled(example, rng.below(example.states.size()), 1 / static_cast<float>(labelled));
    anchors.insert(anchors.end(), {0, 0});
  }
}

void LabelledBatch::add_lesson(BoundLesson lesson, Rng& rng) {
  inputs.set_board(lesson.board, static_cast<int>(rng.below(nn::BoardBatch::kSymmetries)));
  inputs.add_state({}, 0);
  lessons.push_back(std::move(lesson));
}

void LabelledBatch::add_labelled(const Example& example, size_t index, float weight) {
  const Example::State& state = example.states[index];
  add_target(pieces_of(example, index), state.base, state.cost_to_go + margin(state.knowledge),
             state.is_exact(), weight);
}

void LabelledBatch::add_target(std::span<const Piece> state, float base, float cost_to_go, bool exact,
                               float weight) {
  inputs.add_state(state, base);
  targets.insert(targets.end(), {cost_to_go - base, weight, exact ? weight : 0});
}

void LabelledBatch::add_ranking(const Example& example, const Ranking& ranking, bool open_pairs_only,
                                Rng& rng) {
  const size_t first = inputs.states();
  const size_t on = ranking.on_plan.size();
  const size_t off = ranking.off_plan.size();
  for (const auto* list : {&ranking.on_plan, &ranking.off_plan}) {
    for (const int32_t index : *list) {
      const Example::State& state = example.states[index];
      add_labelled(example, index, 1 / static_cast<float>(on + off));
      anchors.insert(anchors.end(),
                     {state.g + state.base, state.is_exact() && state.cost_to_go == 0 ? 0.0F : 1.0F});
    }
  }
  // The mean over a rectangle of pairs, given pair(row, column).
  const auto add_term = [&](size_t rows, size_t columns, float scale, const auto& pair) {
    const size_t count = std::min(rows * columns, kPairsPerState * (rows + columns));
    for (size_t i = 0; i < count; ++i) {
      const size_t drawn = count == rows * columns ? i : rng.below(rows * columns);
      const auto [low, high] = pair(drawn / columns, drawn % columns);
      if (open_pairs_only && high >= on &&
          ranking.fork_g[ranking.off_plan[high - on]] >= ranking.fork_g[ranking.on_plan[low]])
        continue;
      lower.push_back(static_cast<int32_t>(first + low));
      higher.push_back(static_cast<int32_t>(first + high));
      pair_weights.push_back(scale / static_cast<float>(count));
    }
  };
  // 1 / (|on| |off|) times the sum over states on and off the plan.
  add_term(on, off, 1, [&](size_t i, size_t j) { return std::pair(i, on + j); });
  // 1 / (|on| (|on| - 1)) times the sum over later and earlier states. The rectangle has each pair twice.
  add_term(on, on - 1, 0.5F,
           [](size_t i, size_t j) { return j < i ? std::pair(i, j) : std::pair(j + 1, i); });
}

}  // namespace coppice::training
