// Held and Karp's bound (1970), in exact integers.
//
// A 1-tree is a spanning tree of the cities but the first, and two edges to that one. Every tour is one.
// Adding p(a) + p(b) to each edge adds the same to every tour, so the cheapest penalised 1-tree, less twice
// the penalties, bounds the tours for any p. Subgradient steps move p to raise it.
#pragma once

#include <functional>

#include "domains/tsp/prim.h"

namespace coppice::tsp {

class OneTree {
 public:
  static constexpr Length kNoTour = Length{1} << 60;
  enum Rule : int8_t { kRequired = -1, kFree, kForbidden };

  struct Ascent {
    int most_steps;
    int patience;  // steps without a gain before their size is halved
    double rate;
  };

  explicit OneTree(const Distances& distances);

  Rule rule(Edge edge) const { return static_cast<Rule>(rules_[edge[0] * cities_ + edge[1]]); }
  void set_rule(Edge edge, Rule rule) {
    rules_[edge[0] * cities_ + edge[1]] = rules_[edge[1] * cities_ + edge[0]] = rule;
  }

  // A bound on the tours that keep the rules, or kNoTour. It stops on reaching `enough`, and leaves the best
  // penalties and their 1-tree.
  Length ascend(Length enough, const Ascent& ascent, const std::function<bool()>& must_stop);
  // The same for the penalties as they are.
  Length build();

  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<int>& degrees() const { return degrees_; }
  bool is_tour() const;
  size_t bytes() const { return rules_.size(); }

  std::vector<Length> penalties;  // in fractions of a tick, since on small maps whole ticks are too coarse

 private:
  static constexpr Length kFine = 256;
  static Length round_up(Length fine) {
    return fine == kNoTour ? fine : std::max<Length>(0, (fine + kFine - 1) / kFine);
  }

  Length fine_bound();

  const Distances& distances_;
  size_t cities_;
  std::vector<int8_t> rules_;
  std::vector<Edge> edges_;
  std::vector<int> degrees_;
  std::vector<City> others_;  // all but the first
  std::vector<double> scratch_;
};

}  // namespace coppice::tsp
