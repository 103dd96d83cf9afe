// Quantities as users type them. Each parser throws UsageError on anything else.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/random.h"

namespace coppice {

// Whole numbers from low to high, both included.
struct Range {
  int low = 0;
  int high = 0;

  int draw(Rng& rng) const { return low + static_cast<int>(rng.below(static_cast<size_t>(high - low) + 1)); }
};

// Of a board.
struct SizeRange {
  Range widths;
  Range heights;
  bool square;

  std::pair<int, int> draw(Rng& rng) const {
    const int width = widths.draw(rng);
    return {width, square ? width : heights.draw(rng)};
  }
};

// Part `index` of `count`: the records whose position mod count is index.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  bool holds(uint64_t position) const { return position % count == index; }
};

double parse_number(std::string_view text);  // finite and not negative
int parse_count(std::string_view text);      // whole and not negative
uint64_t parse_large_count(std::string_view text);
double parse_seconds(std::string_view text);  // 250ms, 30s, 2m, 1h, or bare seconds
uint64_t parse_bytes(std::string_view text);  // 512M, 4G, or bare bytes
Range parse_range(std::string_view text);     // 20, or 0-20
SizeRange parse_size(std::string_view text);  // 10, 12x8, or with ranges
Shard parse_shard(std::string_view text);     // K/N

std::string to_text(Range range);

}  // namespace coppice
