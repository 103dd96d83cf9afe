// Sets of tours as a search space, with Volgenant and Jonker's branching (1982). A state requires some edges
// and forbids others. Its g is 0, and its bound is Held and Karp's, raised again from its parent's penalties.
//
// Take a city with too many edges in the 1-tree, and two of them that are free. A tour lacks the first, or
// has the first and lacks the second, or has both. No child can have that 1-tree again, and no two share a
// tour.
#pragma once

#include "core/block_array.h"
#include "domains/tsp/one_tree.h"
#include "search/settings.h"

namespace coppice::tsp {

class EdgeSpace {
 public:
  using State = uint32_t;
  using Child = search::Child<State, Length>;

  // For four cities or more. The known tour's length guides the first ascent, which the time limit may cut
  // short.
  EdgeSpace(const Distances& distances, Length known_tour, const search::Limits& limits,
            const Stopwatch& clock);

  Child root();
  bool enter(State state, Length g);
  void expand(Length limit, std::vector<Child>& children);
  std::string plan(std::span<const State> path);
  size_t bytes() const { return distances_.bytes() + tree_.bytes() + branches_.bytes() + penalties_.bytes(); }

 private:
  struct Decision {
    Edge edge;
    OneTree::Rule rule;  // kFree for none
  };
  struct Branch {
    State parent;
    std::array<Decision, 2> decisions;
  };

  void restore(State state);
  bool apply(const Branch& branch);
  void set(Edge edge, OneTree::Rule rule);
  void undo_to(size_t changes);
  Child add(const Branch& branch, Length bound);
  bool past(double share_of_time) const;

  const Distances& distances_;
  Length known_tour_;
  double seconds_;
  const Stopwatch& clock_;
  OneTree tree_;
  BlockArray<Branch> branches_;
  BlockArray<Length> penalties_;
  State current_ = 0;
  std::vector<Edge> changed_;
  std::vector<int> required_;  // edges at each city
};

}  // namespace coppice::tsp
