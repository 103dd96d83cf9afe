// Held and Karp's bound (1970), in exact integers.
//
// Adding a penalty p(a) + p(b) to each edge adds the same to every path through a given set of cities. Such a
// path is a spanning tree, so the cheapest penalised tree, less those penalties, bounds it for any p.
#pragma once

#include <functional>

#include "domains/tsp/distances.h"

namespace coppice::tsp {

class HeldKarp {
 public:
  // With no penalties.
  explicit HeldKarp(const Distances& distances)
      : distances_(distances), penalties_(distances.cities()), degrees_(distances.cities()) {}

  // Raises the bound on whole tours by subgradient steps, given the length of one tour, and returns that
  // bound.
  Length fit(Length known_tour, const std::function<bool()>& must_stop);

  // For each of the cities, none of which is city 0, a bound on the paths that start there, visit the rest
  // and end at city 0. A bound is left loose once it reaches that city's `enough`.
  void bound_paths(std::span<const City> cities, std::span<const Length> enough, std::span<Length> bounds);

 private:
  // Penalties are in fractions of a tick, since on small maps whole ticks are too coarse.
  static constexpr Length kFine = 256;
  static Length round_up(Length fine) { return std::max<Length>(0, (fine + kFine - 1) / kFine); }

  Length edge(City a, City b) const { return distances_(a, b) * kFine + penalties_[a] + penalties_[b]; }
  // The cheapest spanning tree's weight, less twice its cities' penalties. Sets their degrees.
  Length spanning_tree(std::span<const City> cities);
  City nearest(City from, std::span<const City> among, int except) const;

  struct Outside {
    Length weight;  // of its cheapest edge into the tree
    City city;
    City joins;
  };
  const Distances& distances_;
  std::vector<Length> penalties_;
  std::vector<int> degrees_;
  std::vector<Outside> outside_;
  std::vector<City> rest_;
  std::vector<size_t> inner_;
};

}  // namespace coppice::tsp
