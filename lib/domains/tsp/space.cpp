#include "domains/tsp/space.h"

#include <algorithm>

#include "core/text.h"
#include "domains/tsp/local_search.h"

namespace coppice::tsp {

Space::Space(const Problem& problem, Bound bound, const search::Limits& limits, const Stopwatch& clock)
    : distances_(problem),
      ticks_per_unit_(problem.ticks_per_unit()),
      bound_(bound),
      words_(kVisited + (problem.cities() + 63) / 64) {
  const auto past = [&](double share) {
    return [&, share] {
      throw_if_stopped();
      return limits.seconds != kForever && clock.seconds() >= share * limits.seconds;
    };
  };
  first_tour_ = good_tour(distances_, past(0.4));
  if (bound == Bound::kHeldKarp) root_bound_ = held_karp_.fit(distances_.around(first_tour_), past(0.8));
}

bool Space::enter(State state, Length g) {
  row_.assign(words_, 0);
  if (state.before != kNothing) std::copy_n(expanded_.row(state.before), words_, row_.begin());
  row_[kG] = g;
  row_[kCity] = state.city;
  row_[kVisited + state.city / 64] |= uint64_t{1} << state.city % 64;
  const uint64_t hash =
      hash_bytes({reinterpret_cast<const char*>(&row_[kCity]), (words_ - kCity) * sizeof(uint64_t)});
  for (auto [found, end] = by_hash_.equal_range(hash); found != end; ++found) {
    uint64_t* known = expanded_.row(found->second);
    if (!same_state(known, row_.data())) continue;
    if (known[kG] <= row_[kG]) return false;
    known[kG] = g;
    current_ = found->second;
    return true;
  }
  current_ = expanded_.size();
  std::ranges::copy(row_, expanded_.append());
  by_hash_.emplace(hash, current_);
  return true;
}

void Space::expand(Length limit, std::vector<Child>& children) {
  const auto g = static_cast<Length>(row_[kG]);
  const auto here = static_cast<City>(row_[kCity]);
  unvisited_.clear();
  enough_.clear();
  for (int city = 1; city < distances_.cities(); ++city) {
    if ((row_[kVisited + city / 64] >> city % 64 & 1) != 0) continue;
    unvisited_.push_back(static_cast<City>(city));
    enough_.push_back(limit - g - distances_(here, city));
  }
  bounds_.assign(unvisited_.size(), 0);
  if (bound_ != Bound::kNone) held_karp_.bound_paths(unvisited_, enough_, bounds_);
  for (size_t i = 0; i < unvisited_.size(); ++i) {
    const City city = unvisited_[i];
    const Length reached = g + distances_(here, city);
    children.push_back(unvisited_.size() == 1
                           ? Child{{current_, city}, reached + distances_(city, 0), 0, true}
                           : Child{{current_, city}, reached, bounds_[i], false});
  }
}

std::string Space::plan(std::span<const State> path) const {
  if (path.back().city == kWholeTour) return write_tour(first_tour_);
  std::vector<City> tour;
  for (const State& state : path) tour.push_back(state.city);
  return write_tour(tour);
}

size_t Space::bytes() const {
  constexpr size_t kBytesPerEntry = 64;  // a node of the map, and its share of buckets that may double
  return distances_.bytes() + expanded_.bytes() + by_hash_.size() * kBytesPerEntry;
}

}  // namespace coppice::tsp
