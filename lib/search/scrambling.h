// The states that deep approximate value iteration trains on.
#pragma once

#include "search/labelling.h"

namespace coppice::search {

// Each scramble gives up to half of its states, evenly over its length.
template <LabellingSpace S>
Scrambles scramble_states(const S& instance, const ScrambleSettings& settings, Rng& rng) {
  constexpr double kStrayShare = S::kHasDeadEnds ? 0.4 : 0;
  Scrambles result;
  std::vector<std::vector<Piece>> unused;
  std::vector<Child<typename S::State>> children;
  std::vector<Piece> pieces;
  bool strays = false;
  for (int count = 0; count < settings.states; ++count) {
    if (!strays) {
      if (unused.empty()) {
        unused = instance.scramble(settings.most_moves, rng);
        rng.shuffle(unused);
        unused.resize((unused.size() + 1) / 2);
      }
      pieces = std::move(unused.back());
      unused.pop_back();
    }
    S space = instance.from(pieces);
    const auto root = space.root();
    children.clear();
    if (!root.is_goal && root.bound < kInfinite && space.enter(root.state, 0))
      space.expand(kInfinite, children);
    result.states.push_back(
        {0, space.base(root.state), root.is_goal, strays, static_cast<int>(children.size())});
    result.pieces.insert(result.pieces.end(), pieces.begin(), pieces.end());
    for (const auto& child : children) {
      result.states.push_back({child.g, space.base(child.state), child.is_goal});
      std::ranges::copy(space.pieces(child.state), std::back_inserter(result.pieces));
    }
    strays = !children.empty() && rng.uniform() < kStrayShare;
    if (strays) pieces = space.pieces(children[rng.below(children.size())].state);
  }
  return result;
}

}  // namespace coppice::search
