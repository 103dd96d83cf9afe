// Partial tours from city 0 as a search space. Two that visit the same cities and end at the same one are
// duplicates. The search starts with a tour from local search as its incumbent.
#pragma once

#include <boost/unordered_map.hpp>

#include "core/block_array.h"
#include "domains/tsp/held_karp.h"
#include "search/settings.h"

namespace coppice::tsp {

enum class Bound { kHeldKarp, kTree, kNone };

class Space {
 public:
  struct State {
    uint32_t before;  // the expansion that made it
    City city;
  };
  using Child = search::Child<State, Length>;

  Space(const Problem& problem, Bound bound, const search::Limits& limits, const Stopwatch& clock);

  Child root() const { return {{kNothing, 0}, 0, root_bound_, false}; }
  Child known_goal() const { return {{kNothing, kWholeTour}, distances_.around(first_tour_), 0, true}; }
  bool enter(State state, Length g);
  void expand(Length limit, std::vector<Child>& children);
  std::string plan(std::span<const State> path) const;
  size_t bytes() const;
  double costs_per_unit() const { return ticks_per_unit_; }

 private:
  static constexpr uint32_t kNothing = ~uint32_t{0};
  static constexpr City kWholeTour = ~City{0};

  // A row of `expanded_`: the g, the last city, and a bit for each city visited.
  enum Word { kG, kCity, kVisited };
  bool same_state(const uint64_t* a, const uint64_t* b) const {
    return std::equal(a + kCity, a + words_, b + kCity);
  }

  Distances distances_;
  double ticks_per_unit_;
  Bound bound_;
  HeldKarp held_karp_{distances_};
  std::vector<City> first_tour_;
  Length root_bound_ = 0;

  size_t words_;
  BlockArray<uint64_t> expanded_{words_};
  boost::unordered_multimap<uint64_t, uint32_t> by_hash_;
  uint32_t current_ = 0;

  std::vector<uint64_t> row_;
  std::vector<City> unvisited_;
  std::vector<Length> enough_;
  std::vector<Length> bounds_;
};

}  // namespace coppice::tsp
