// Partial tours from city 0 as a search space: the textbook's, for comparison. Two that visit the same cities
// and end at the same one are duplicates.
#pragma once

#include "domains/tsp/distances.h"
#include "search/row_table.h"
#include "search/settings.h"

namespace coppice::tsp {

// The cheapest spanning tree of the cities, where an edge costs its length and both ends' penalties. It adds
// each city's degree to `degrees`, unless that is empty.
Length spanning_tree(const Distances& distances, std::span<const Length> penalties,
                     std::span<const City> cities, std::span<int> degrees = {});

// The same with the cheapest edge from it to city 0, less twice the cities' penalties. With one city's
// penalty added back, it bounds the paths from that city through the others to city 0.
Length way_home(const Distances& distances, std::span<const Length> penalties, std::span<const City> cities,
                std::span<int> degrees = {});

class PathSpace {
 public:
  struct State {
    uint32_t before;  // the expansion that made it
    uint32_t city;
  };
  using Child = search::Child<State, Length>;

  // The bound is way_home(), or zero if there are no penalties at all.
  PathSpace(const Distances& distances, std::vector<Length> penalties)
      : distances_(distances),
        penalties_(std::move(penalties)),
        row_(kVisited + (distances.cities() + 63) / 64),
        expanded_(row_.size()) {}

  static Child root() { return {{kNothing, 0}, 0, 0, false}; }
  bool enter(State state, Length g);
  void expand(Length limit, std::vector<Child>& children);
  static std::string plan(std::span<const State> path);
  size_t bytes() const { return distances_.bytes() + expanded_.bytes(); }

  search::Audit audit(size_t most_states) const;

 private:
  static constexpr uint32_t kNothing = ~uint32_t{0};
  // A state's row: the last city, and a bit for each city visited.
  enum Word { kCity, kVisited };

  Length shared_bound(std::span<const City> left) const {
    return penalties_.empty() ? 0 : way_home(distances_, penalties_, left);
  }
  Length bound_at(City city, Length shared) const {
    return penalties_.empty() ? 0 : std::max<Length>(shared + penalties_[city], 0);
  }

  const Distances& distances_;
  std::vector<Length> penalties_;
  std::vector<uint64_t> row_;
  search::RowTable<uint64_t, Length> expanded_;
  uint32_t current_ = 0;
  Length g_ = 0;
};

}  // namespace coppice::tsp
