#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/stop.h"
#include "domains/tsp/problem.h"

namespace coppice::tsp {

using Length = int64_t;  // in ticks

// A problem's distances as a table.
class Distances {
 public:
  static constexpr size_t kPadding = 8;  // values past the last row, which vector code may read

  explicit Distances(const Problem& problem)
      : cities_(problem.cities()), ticks_(static_cast<size_t>(cities_) * cities_ + kPadding) {
    for (size_t a = 0; a < static_cast<size_t>(cities_); ++a) {
      throw_if_stopped();
      for (size_t b = 0; b < a; ++b)
        ticks_[a * cities_ + b] = ticks_[b * cities_ + a] =
            problem.ticks(static_cast<int>(a), static_cast<int>(b));
    }
  }

  int cities() const { return cities_; }
  Length operator()(size_t a, size_t b) const { return ticks_[a * cities_ + b]; }
  const uint32_t* row(size_t city) const { return &ticks_[city * cities_]; }
  size_t bytes() const { return ticks_.size() * sizeof(uint32_t); }

  Length around(std::span<const City> tour) const {
    Length total = (*this)(tour.back(), tour.front());
    for (size_t i = 1; i < tour.size(); ++i) total += (*this)(tour[i - 1], tour[i]);
    return total;
  }

 private:
  int cities_;
  std::vector<uint32_t> ticks_;
};

}  // namespace coppice::tsp
