#include "domains/tsp/path_space.h"

#include <algorithm>

namespace coppice::tsp {

bool PathSpace::enter(State state, Length g) {
  if (state.before != kNothing) std::ranges::copy(expanded_.row(state.before), row_.begin());
  row_[kCity] = state.city;
  row_[kVisited + state.city / 64] |= uint64_t{1} << state.city % 64;
  const std::optional<uint32_t> id = expanded_.improve(row_, g);
  current_ = id.value_or(0);
  g_ = g;
  return id.has_value();
}

// Prim's algorithm.
Length PathSpace::spanning_tree(std::span<const City> cities) const {
  std::vector<std::pair<Length, City>> outside;
  for (const City city : cities) outside.emplace_back(distances_(cities[0], city), city);
  Length total = 0;
  while (!outside.empty()) {
    std::iter_swap(std::ranges::min_element(outside), outside.end() - 1);
    const auto [length, newest] = outside.back();
    outside.pop_back();
    total += length;
    for (auto& [least, city] : outside) least = std::min(least, distances_(newest, city));
  }
  return total;
}

void PathSpace::expand(Length /*limit*/, std::vector<Child>& children) {
  std::vector<City> left;
  Length home = search::kInfiniteAs<Length>;
  for (int city = 1; city < distances_.cities(); ++city) {
    if ((row_[kVisited + city / 64] >> city % 64 & 1) == 0)
      home = std::min(home, distances_(left.emplace_back(city), 0));
  }
  const Length bound = bounded_ ? spanning_tree(left) + home : 0;
  for (const City city : left) {
    const Length reached = g_ + distances_(row_[kCity], city);
    children.push_back(left.size() == 1 ? Child{{current_, city}, reached + home, 0, true}
                                        : Child{{current_, city}, reached, bound, false});
  }
}

std::string PathSpace::plan(std::span<const State> path) {
  std::vector<City> tour;
  tour.reserve(path.size());
  for (const State& state : path) tour.push_back(static_cast<City>(state.city));
  return write_tour(tour);
}

}  // namespace coppice::tsp
