// Korf's pattern databases (1997): the fewest turns that solve the corners, and each half of the edges.
#pragma once

#include <span>

#include "domains/cube/geometry.h"

namespace coppice::cube {

class Patterns {
 public:
  static size_t bytes();
  // Builds the tables, or finds them in the cache.
  static const Patterns& get();

  // The largest of the three. Every turn swaps corners an odd number of times, which fixes the cost's parity.
  int bound(const Pieces& pieces) const;

 private:
  Patterns();

  std::array<std::span<const uint8_t>, 3> tables_;  // two entries a byte
};

}  // namespace coppice::cube
