// A puzzle as a search space.
#pragma once

#include <memory>

#include "puzzle/puzzle.h"
#include "search/state_table.h"

namespace coppice::puzzle {

// The plan along a path of the puzzle's states, by the cheapest move between each two.
template <Puzzle P>
std::string plan_along(const P& puzzle, std::span<const typename P::State> path) {
  std::string plan;
  for (size_t i = 1; i < path.size(); ++i) {
    std::pair best(search::kInfinite, 0);
    for_each_move(puzzle, path[i - 1], [&](int action, const P::State& next, int cost) {
      if (next == path[i]) best = std::min(best, {cost, action});
    });
    write_move<P>(plan, best.second);
  }
  return plan;
}

// What a search prunes by: the puzzle's own bound, or nothing. A guide always corrects the puzzle's own.
struct OwnBound {
  template <Puzzle P>
  int operator()(const P& puzzle, const P::State& state) const {
    return is_none ? 0 : puzzle.bound(state);
  }
  bool is_none = false;
};

template <class P>
concept HasUnitCosts = P::kUnitCosts;

// The puzzle must outlive it.
template <Puzzle P, class Bound = OwnBound>
class Space {
 public:
  // The queue for narrow costs has a bucket for each value.
  using Cost = std::conditional_t<HasUnitCosts<P>, search::Cost, int64_t>;
  using State = P::Packed;
  using Child = search::Child<State, Cost>;
  static constexpr bool kHasDeadEnds = false;

  Space(const P& puzzle, P::State start, Bound bound)
      : puzzle_(puzzle), bound_(bound), current_(std::move(start)) {}

  Child root() {
    reached_.improve(puzzle_.pack(current_), 0);
    return child(current_, 0);
  }

  bool enter(const State& state, Cost g) {
    if (g > reached_.least_g(state)) return false;
    current_ = puzzle_.unpack(state);
    g_ = g;
    return true;
  }

  void expand(Cost limit, std::vector<Child>& children) {
    const size_t first = children.size();
    for_each_move(puzzle_, current_, [&](int /*action*/, const P::State& next, int cost) {
      const Child made = child(next, g_ + cost);
      if (made.bound >= limit - made.g) return;
      reached_.prefetch(made.state);
      children.push_back(made);
    });
    const auto is_known = [&](const Child& made) {
      return !reached_.improve(made.state, static_cast<search::Cost>(made.g));
    };
    children.erase(std::remove_if(children.begin() + first, children.end(), is_known), children.end());
  }

  std::string plan(std::span<const State> path) const {
    std::vector<typename P::State> states;
    states.reserve(path.size());
    for (const State& state : path) states.push_back(puzzle_.unpack(state));
    return plan_along(puzzle_, std::span<const typename P::State>(states));
  }

  size_t bytes() const { return reached_.bytes(); }

  void describe(std::span<const Child> children, PieceBatch& batch) const
    requires Learnable<P>
  {
    batch.children.clear();
    batch.wholes.clear();
    for (const Child& next : children) {
      const typename P::State state = puzzle_.unpack(next.state);
      const std::vector<Piece> whole = puzzle_.pieces(state);
      batch.children.push_back({{}, {}, static_cast<float>(puzzle_.bound(state))});
      batch.wholes.append_range(whole);
    }
  }

  BoardFeatures features() const
    requires Learnable<P>
  {
    return puzzle_.features();
  }
  std::vector<Piece> pieces(const State& state) const
    requires Learnable<P>
  {
    return puzzle_.pieces(puzzle_.unpack(state));
  }
  Cost base(const State& state) const { return puzzle_.bound(puzzle_.unpack(state)); }
  Space from(std::span<const Piece> pieces) const
    requires Learnable<P>
  {
    return {puzzle_, puzzle_.state_of(pieces), bound_};
  }

  // A walk that turns back only where it must. 0 moves means the usual number.
  std::vector<std::vector<Piece>> scramble(int moves, Rng& rng) const
    requires Learnable<P>
  {
    const size_t most = moves > 0 ? moves : usual_scramble();
    typename P::State at = puzzle_.goal();
    typename P::State last = at;
    std::vector<std::vector<Piece>> states{puzzle_.pieces(at)};
    std::vector<typename P::State> ways;
    while (states.size() <= most) {
      ways.clear();
      for_each_move(puzzle_, at, [&](int /*action*/, const P::State& next, int /*cost*/) {
        if (next != last) ways.push_back(next);
      });
      if (ways.empty() && at == last) break;
      std::swap(at, last);
      if (!ways.empty()) at = ways[rng.below(ways.size())];
      states.push_back(puzzle_.pieces(at));
    }
    return states;
  }

 private:
  Child child(const P::State& state, Cost g) const {
    const int bound = bound_(puzzle_, state);
    if (g >= search::kInfinite || bound > search::kInfinite)
      throw DataError("a cost or a bound is past the limit of {}; use smaller units", search::kInfinite - 1);
    return {puzzle_.pack(state), g, bound == search::kInfinite ? search::kInfiniteAs<Cost> : bound,
            puzzle_.is_goal(state)};
  }

  int usual_scramble() const {
    if constexpr (requires { P::kScramble; }) return P::kScramble;
    return std::clamp(puzzle_.bound(puzzle_.start()), 4, 1000) * 3;
  }

  const P& puzzle_;
  Bound bound_;
  P::State current_;
  Cost g_ = 0;
  search::StateTable<State> reached_;
};

}  // namespace coppice::puzzle
