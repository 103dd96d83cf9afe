#include "domains/tsp/path_space.h"

#include <algorithm>
#include <numeric>

#include "search/audit.h"

namespace coppice::tsp {

// Prim's algorithm.
Length spanning_tree(const Distances& distances, std::span<const Length> penalties,
                     std::span<const City> cities, std::span<int> degrees) {
  struct Outside {
    Length least;
    City city;
    City join;
  };
  std::vector<Outside> outside;
  outside.reserve(cities.size());
  for (const City city : cities.subspan(1)) outside.push_back({search::kInfiniteAs<Length>, city, 0});
  Length total = 0;
  for (City newest = cities[0]; !outside.empty(); outside.pop_back()) {
    for (Outside& other : outside) {
      const Length through = distances(newest, other.city) + penalties[newest] + penalties[other.city];
      if (through < other.least) other = {through, other.city, newest};
    }
    std::iter_swap(std::ranges::min_element(outside, {}, &Outside::least), outside.end() - 1);
    total += outside.back().least;
    newest = outside.back().city;
    if (degrees.empty()) continue;
    ++degrees[newest];
    ++degrees[outside.back().join];
  }
  return total;
}

Length way_home(const Distances& distances, std::span<const Length> penalties, std::span<const City> cities,
                std::span<int> degrees) {
  const auto to_home = [&](City city) { return distances(city, 0) + penalties[city]; };
  const City last = *std::ranges::min_element(cities, {}, to_home);
  if (!degrees.empty()) ++degrees[last];
  Length total = spanning_tree(distances, penalties, cities, degrees) + to_home(last);
  for (const City city : cities) total -= 2 * penalties[city];
  return total;
}

bool PathSpace::enter(State state, Length g) {
  if (state.before != kNothing) std::ranges::copy(expanded_.row(state.before), row_.begin());
  row_[kCity] = state.city;
  row_[kVisited + state.city / 64] |= uint64_t{1} << state.city % 64;
  const std::optional<uint32_t> id = expanded_.improve(row_, g);
  current_ = id.value_or(0);
  g_ = g;
  return id.has_value();
}

void PathSpace::expand(Length /*limit*/, std::vector<Child>& children) {
  std::vector<City> left;
  for (int city = 1; city < distances_.cities(); ++city) {
    if ((row_[kVisited + city / 64] >> city % 64 & 1) == 0) left.push_back(city);
  }
  const Length shared = shared_bound(left);
  for (const City city : left) {
    const Length reached = g_ + distances_(row_[kCity], city);
    children.push_back(left.size() == 1 ? Child{{current_, city}, reached + distances_(city, 0), 0, true}
                                        : Child{{current_, city}, reached, bound_at(city, shared), false});
  }
}

// A state is the last city and then those left, in rising order. The goal is back at city 0, and empty.
search::Audit PathSpace::audit(size_t most_states) const {
  const auto expand = [&](const search::Pieces& state, const auto& visit) {
    if (state.size() == 1) visit({}, static_cast<double>(distances_(state[0], 0)));
    for (size_t i = 1; i < state.size(); ++i) {
      search::Pieces next(state.begin() + 1, state.end());
      std::rotate(next.begin(), next.begin() + static_cast<ptrdiff_t>(i) - 1,
                  next.begin() + static_cast<ptrdiff_t>(i));
      visit(std::move(next), static_cast<double>(distances_(state[0], state[i])));
    }
    return !state.empty();
  };
  const auto estimate = [&](const search::Pieces& state) {
    const std::vector<City> left(state.begin(), state.end());
    return left.empty() || left[0] == 0 ? 0 : static_cast<double>(bound_at(left[0], shared_bound(left)));
  };
  search::Pieces start(distances_.cities());
  std::ranges::iota(start, 0);
  return search::audit_graph(start, expand, estimate, 0, most_states);
}

std::string PathSpace::plan(std::span<const State> path) {
  std::vector<City> tour;
  tour.reserve(path.size());
  for (const State& state : path) tour.push_back(static_cast<City>(state.city));
  return write_tour(tour);
}

}  // namespace coppice::tsp
