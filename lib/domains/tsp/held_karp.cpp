#include "domains/tsp/held_karp.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace coppice::tsp {

// Prim's algorithm.
Length HeldKarp::spanning_tree(std::span<const City> cities) {
  Length total = 0;
  outside_.clear();
  for (const City city : cities) {
    total -= 2 * penalties_[city];
    degrees_[city] = 0;
    outside_.push_back({std::numeric_limits<Length>::max(), city, city});
  }
  for (size_t added = 0; outside_.size() > 1;) {
    const City newest = outside_[added].city;
    outside_[added] = outside_.back();
    outside_.pop_back();
    Length least = std::numeric_limits<Length>::max();
    for (size_t i = 0; i < outside_.size(); ++i) {
      Outside& other = outside_[i];
      const Length weight = edge(newest, other.city);
      other.joins = weight < other.weight ? newest : other.joins;
      other.weight = std::min(weight, other.weight);
      added = other.weight < least ? i : added;
      least = std::min(least, other.weight);
    }
    total += least;
    ++degrees_[outside_[added].city];
    ++degrees_[outside_[added].joins];
  }
  return total;
}

City HeldKarp::nearest(City from, std::span<const City> among, int except) const {
  return *std::ranges::min_element(among, {}, [&](City city) {
    return city == except ? std::numeric_limits<Length>::max() : edge(from, city);
  });
}

Length HeldKarp::fit(Length known_tour, const std::function<bool()>& must_stop) {
  const int size = distances_.cities();
  if (size < 4) return known_tour;  // there is no other
  std::vector<City> cities(size - 1);
  std::iota(cities.begin(), cities.end(), 1);
  const int patience = std::clamp(size / 2, 3, 20);
  const int most_steps = static_cast<int>(std::min<double>(2000, 1e9 / size / size));
  Length best = 0;
  std::vector<Length> best_penalties = penalties_;
  double rate = 1;
  for (int step = 0, idle = 0; step < most_steps && rate > 1e-3; ++step) {
    // The cheapest 1-tree: a tree on the other cities, and two edges to city 0.
    const City first = nearest(0, cities, -1);
    const City second = nearest(0, cities, first);
    const Length bound = spanning_tree(cities) + edge(0, first) + edge(0, second);
    ++degrees_[first];
    ++degrees_[second];
    if (bound > best) {
      best = bound;
      best_penalties = penalties_;
      idle = 0;
    } else if (++idle % patience == 0) {
      rate /= 2;
    }
    double excess = 0;
    for (const City city : cities) excess += (degrees_[city] - 2) * (degrees_[city] - 2);
    if (excess == 0 || round_up(best) >= known_tour || must_stop()) break;
    const double size_of_step = rate * static_cast<double>(known_tour * kFine - bound) / excess;
    // Far beyond any useful penalty, and far below what could overflow a sum.
    constexpr Length kLargest = Length{1} << 44;
    for (const City city : cities)
      penalties_[city] = std::clamp<Length>(
          penalties_[city] + std::llround(size_of_step * (degrees_[city] - 2)), -kLargest, kLargest);
  }
  penalties_ = best_penalties;
  return round_up(best);
}

// City 0 has no penalty. A path's first city has one edge, so its penalty counts once.
void HeldKarp::bound_paths(std::span<const City> cities, std::span<const Length> enough,
                           std::span<Length> bounds) {
  if (cities.size() == 1) {
    bounds[0] = distances_(cities[0], 0);
    return;
  }
  const City last = nearest(0, cities, -1);
  const City other_last = nearest(0, cities, last);
  const auto home = [&](City first) { return edge(0, first == last ? other_last : last); };
  const Length tree = spanning_tree(cities);
  inner_.clear();
  for (size_t i = 0; i < cities.size(); ++i) {
    bounds[i] = round_up(tree + penalties_[cities[i]] + home(cities[i]));
    if (degrees_[cities[i]] > 1 && bounds[i] < enough[i]) inner_.push_back(i);
  }
  // The first city is a leaf of its path. Insisting on that takes a tree for each, which pays on small sets.
  constexpr size_t kLargestToTighten = 128;
  if (cities.size() > kLargestToTighten) return;
  for (const size_t i : inner_) {
    const City first = cities[i];
    rest_.assign(cities.begin(), cities.end());
    rest_.erase(rest_.begin() + static_cast<ptrdiff_t>(i));
    bounds[i] = round_up(spanning_tree(rest_) + edge(first, nearest(first, rest_, -1)) - penalties_[first] +
                         home(first));
  }
}

}  // namespace coppice::tsp
