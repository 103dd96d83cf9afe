// Choosing from a set of actions. Every set here must hold at least one.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "core/random.h"
#include "planning/episode.h"

namespace coppice::planning {

inline bool holds(ActionSet actions, int action) { return (actions >> action & 1) != 0; }
inline ActionSet only(int action) { return ActionSet{1} << action; }

template <class Visit>
void for_each_action(ActionSet actions, const Visit& visit) {
  for (; actions != 0; actions &= actions - 1) visit(std::countr_zero(actions));
}

// Ties, and scores that are NaN, go to the first.
template <class Score>
int best_action(ActionSet actions, const Score& score) {
  int best = std::countr_zero(actions);
  float best_score = -std::numeric_limits<float>::infinity();
  for_each_action(actions, [&](int action) {
    const float value = score(action);
    best = value > best_score ? action : best;
    best_score = value > best_score ? value : best_score;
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
template <class Weight>
int draw_action(ActionSet actions, Rng& rng, const Weight& weight) {
  for (double left = rng.uniform();; actions &= actions - 1) {
    const int action = std::countr_zero(actions);
    left -= weight(action);
    if (left < 0 || std::has_single_bit(actions)) return action;
  }
}

inline int draw_action(ActionSet actions, Rng& rng) {
  return draw_action(actions, rng, [&](int /*action*/) { return 1.0 / std::popcount(actions); });
}

inline void spread_evenly(ActionSet actions, std::span<float> probabilities) {
  std::ranges::fill(probabilities, 0.0F);
  for_each_action(
      actions, [&](int action) { probabilities[action] = 1 / static_cast<float>(std::popcount(actions)); });
}

// Actions outside the set get 0.
template <class Logit>
void softmax(ActionSet actions, const Logit& logit, std::span<float> probabilities) {
  float largest = -std::numeric_limits<float>::infinity();
  for (int action = 0; action < std::ssize(probabilities); ++action) {
    probabilities[action] = holds(actions, action) ? logit(action) : -std::numeric_limits<float>::infinity();
    largest = std::max(largest, probabilities[action]);
  }
  float total = 0;
  for (float& value : probabilities) total += value = value == largest ? 1 : std::exp(value - largest);
  for (float& value : probabilities) value /= total;
}

}  // namespace coppice::planning
