// Choosing from a set of actions. Every set here must hold at least one.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "core/random.h"
#include "planning/episode.h"

namespace coppice::planning {

inline bool holds(ActionSet actions, int action) { return (actions >> action & 1) != 0; }
inline ActionSet only(int action) { return ActionSet{1} << action; }
inline bool is_single(ActionSet actions) { return (actions & (actions - 1)) == 0; }

template <class Visit>
void for_each_action(ActionSet actions, const Visit& visit) {
  for (; actions != 0; actions &= actions - 1) visit(std::countr_zero(actions));
}

// The set of the first so many actions, over which loops unroll.
template <int kCount>
struct FirstActions {
  constexpr operator ActionSet() const { return (ActionSet{1} << kCount) - 1; }  // NOLINT(*-explicit-*)
};

template <int kCount, class Visit>
[[gnu::always_inline]] inline void for_each_action(FirstActions<kCount> /*actions*/, const Visit& visit) {
  for (int action = 0; action < kCount; ++action) visit(action);
}

// Calls work(set), where the set is a FirstActions if it is one of the commonest. Loops over so few actions
// otherwise cost more than what they compute.
template <class Work>
[[gnu::always_inline]] inline auto unrolled(ActionSet actions, const Work& work) {
  if (actions == FirstActions<2>()) return work(FirstActions<2>());
  if (actions == FirstActions<4>()) return work(FirstActions<4>());
  return work(actions);
}

// A number for each action.
using ByAction = std::array<float, std::numeric_limits<ActionSet>::digits>;

// Ties, and scores that are NaN, go to the first.
template <class Set, class Score>
int best_action(Set actions, const Score& score) {
  int best = std::countr_zero<ActionSet>(actions);
  float best_score = -std::numeric_limits<float>::infinity();
  for_each_action(actions, [&](int action) {
    const float value = score(action);
    best += static_cast<int>(value > best_score) * (action - best);  // a branch here would be a coin toss
    best_score = std::max(best_score, value);
  });
  return best;
}

// The best, and all that tie with it.
template <class Score>
ActionSet best_actions(ActionSet actions, const Score& score) {
  const int first = best_action(actions, score);
  ActionSet best = only(first);
  for_each_action(actions, [&](int action) { best |= score(action) == score(first) ? only(action) : 0; });
  return best;
}

// By the given weights, which add up to 1 over the set.
template <class Set, class Weight>
int draw_action(Set actions, Rng& rng, const Weight& weight) {
  double left = rng.uniform();
  int drawn = 0;
  for_each_action(actions, [&](int action) {
    drawn += static_cast<int>(left >= 0) * (action - drawn);
    left -= weight(action);
  });
  return drawn;
}

inline int draw_action(ActionSet actions, Rng& rng) {
  return draw_action(actions, rng, [&](int /*action*/) { return 1.0 / std::popcount(actions); });
}

inline void spread_evenly(ActionSet actions, std::span<float> probabilities) {
  std::ranges::fill(probabilities, 0.0F);
  for_each_action(
      actions, [&](int action) { probabilities[action] = 1 / static_cast<float>(std::popcount(actions)); });
}

// Sets only the set's own probabilities.
template <class Set, class Logit>
void softmax_within(Set actions, const Logit& logit, std::span<float> probabilities) {
  constexpr float kLeastExponent = -80;  // exp() is slow where it underflows
  const int best = best_action(actions, [&](int action) { return probabilities[action] = logit(action); });
  const float largest = std::exchange(probabilities[best], 1);
  float total = 1;
  for_each_action(actions & ~only(best), [&](int action) {
    total += probabilities[action] = std::exp(std::max(probabilities[action] - largest, kLeastExponent));
  });
  const float scale = 1 / total;
  for_each_action(actions, [&](int action) { probabilities[action] *= scale; });
}

// Actions outside the set get 0.
template <class Logit>
void softmax(ActionSet actions, const Logit& logit, std::span<float> probabilities) {
  if (actions + 1 != ActionSet{2} << (probabilities.size() - 1)) std::ranges::fill(probabilities, 0.0F);
  unrolled(actions, [&](auto set) { softmax_within(set, logit, probabilities); });
}

}  // namespace coppice::planning
