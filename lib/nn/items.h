// A problem as a set of items, such as cities, whose states and actions refer to those items.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace coppice::nn {

inline constexpr int kHeadWidth = 16;

// For each of some rows, up to `count` items and how far away each is. Unused places come last and hold -1.
struct Links {
  size_t count = 0;
  std::vector<int32_t> items;    // [rows, count]
  std::vector<float> distances;  // [rows, count]
};

// One instance's items, or those of several in a row.
struct Items {
  int32_t count = 0;
  std::vector<float> features;  // [items, item features]
  Links neighbours;             // each item is its own first

  // Returns the number that the first of the added items gets.
  int32_t append(const Items& other) {
    features.append_range(other.features);
    neighbours.count = other.neighbours.count;
    for (const int32_t item : other.neighbours.items)
      neighbours.items.push_back(item < 0 ? -1 : count + item);
    const std::vector<float>& distances = other.neighbours.distances;
    neighbours.distances.append_range(distances);
    count += other.count;
    return count - other.count;
  }
};

// The observation of a state over items: a few plain values, the first and the current item, and for each
// action the item that it takes (or -1) and that item's distance.
struct ItemObservation {
  static constexpr size_t kValues = 4;
  static constexpr size_t kFirst = kValues;
  static constexpr size_t kCurrent = kFirst + 1;
  static constexpr size_t kTargets = kCurrent + 1;
  static constexpr size_t distances_at(size_t actions) { return kTargets + actions; }
  static constexpr size_t size(size_t actions) { return kTargets + 2 * actions; }
};

// Rows to add up: those from starts[i] to before starts[i + 1] make sum i.
struct Bags {
  std::vector<int32_t> rows;
  std::vector<int32_t> starts{0};
};

}  // namespace coppice::nn
