// The states that deep approximate value iteration trains on.
#pragma once

#include <numeric>

#include "search/labelling.h"

namespace coppice::search {

// Each scramble gives up to half of its states, and no more than 64, evenly over its length.
template <LabellingSpace S>
Scrambles scramble_states(const S& instance, const ScrambleSettings& settings, Rng& rng) {
  constexpr double kStrayShare = S::kHasDeadEnds ? 0.4 : 0;
  constexpr size_t kMostFromOne = 64;
  constexpr auto kNoPlan = kInfiniteAs<CostOf<S>>;
  Scrambles result;
  std::vector<std::vector<Piece>> walk;
  std::vector<int> unused;
  std::vector<Child<typename S::State, CostOf<S>>> children;
  std::vector<Piece> pieces;
  bool strays = false;
  for (int count = 0, walked = 0; count < settings.states; ++count) {
    if (!strays) {
      if (unused.empty()) {
        walk = instance.scramble(settings.most_moves, rng);
        unused.resize(walk.size());
        std::ranges::iota(unused, 0);
        rng.shuffle(unused);
        unused.resize(std::min((unused.size() + 1) / 2, kMostFromOne));
      }
      pieces = std::move(walk[walked = unused.back()]);
      unused.pop_back();
    }
    S space = instance.from(pieces);
    const auto root = space.root();
    children.clear();
    if (settings.with_successors && !root.is_goal && root.bound < kNoPlan && space.enter(root.state, 0))
      space.expand(kNoPlan, children);
    result.states.push_back({0, in_units(space, space.base(root.state)), root.is_goal, strays,
                             static_cast<int>(children.size()), walked});
    result.pieces.append_range(pieces);
    for (const auto& child : children) {
      result.states.push_back(
          {in_units(space, child.g), in_units(space, space.base(child.state)), child.is_goal});
      const std::vector<Piece> of_child = space.pieces(child.state);
      result.pieces.append_range(of_child);
    }
    strays = !children.empty() && rng.uniform() < kStrayShare;
    if (strays) pieces = space.pieces(children[rng.below(children.size())].state);
  }
  return result;
}

}  // namespace coppice::search
