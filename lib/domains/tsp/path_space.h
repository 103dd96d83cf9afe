// Partial tours from city 0 as a search space: the textbook's, for comparison. Two that visit the same cities
// and end at the same one are duplicates.
#pragma once

#include "domains/tsp/distances.h"
#include "search/row_table.h"

namespace coppice::tsp {

class PathSpace {
 public:
  struct State {
    uint32_t before;  // the expansion that made it
    uint32_t city;
  };
  using Child = search::Child<State, Length>;

  // The bound is the cheapest spanning tree of the cities left and an edge from it to city 0, or else zero.
  PathSpace(const Distances& distances, bool bounded)
      : distances_(distances),
        bounded_(bounded),
        row_(kVisited + (distances.cities() + 63) / 64),
        expanded_(row_.size()) {}

  static Child root() { return {{kNothing, 0}, 0, 0, false}; }
  bool enter(State state, Length g);
  void expand(Length limit, std::vector<Child>& children);
  static std::string plan(std::span<const State> path);
  size_t bytes() const { return distances_.bytes() + expanded_.bytes(); }

 private:
  static constexpr uint32_t kNothing = ~uint32_t{0};
  // A state's row: the last city, and a bit for each city visited.
  enum Word { kCity, kVisited };

  Length spanning_tree(std::span<const City> cities) const;

  const Distances& distances_;
  bool bounded_;
  std::vector<uint64_t> row_;
  search::RowTable<uint64_t, Length> expanded_;
  uint32_t current_ = 0;
  Length g_ = 0;
};

}  // namespace coppice::tsp
