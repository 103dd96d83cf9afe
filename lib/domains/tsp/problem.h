// A symmetric travelling salesman problem, with TSPLIB's distances.
//
// Every distance is a whole number of ticks, so that sums and bounds are exact. A tick is one of the user's
// units, except for EXACT_2D, where it is about a billionth of the map's size.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::tsp {

inline constexpr int kMostCities = 5000;
inline constexpr double kLargestValue = 1e9;  // of a coordinate or a weight

enum class Metric { kExact, kRounded, kCeiling, kManhattan, kMaximum, kAtt, kGeo, kExplicit };
inline constexpr std::array<std::string_view, 8> kMetricNames{"EXACT_2D", "EUC_2D", "CEIL_2D", "MAN_2D",
                                                              "MAX_2D",   "ATT",    "GEO",     "EXPLICIT"};

using City = uint16_t;  // from 0; plans count from 1
using Point = std::array<double, 2>;

class Problem {
 public:
  // Each throws DataError for a size or a value outside the limits.
  Problem(Metric metric, std::vector<Point> points);
  // The weights are the lower triangle, row by row, without the diagonal.
  Problem(int cities, std::vector<uint32_t> weights);

  // The canonical text: the metric's name, then a line for each city with its coordinates, or a line for each
  // city after the first with its distances to those before it.
  static Problem parse(std::string_view text);
  std::string text() const;

  Metric metric() const { return metric_; }
  int cities() const { return cities_; }
  const std::vector<Point>& points() const { return points_; }  // none if the weights are explicit

  uint32_t ticks(int a, int b) const;
  double ticks_per_unit() const { return ticks_per_unit_; }

  // The points on a plane, with a GEO problem's east as x and north as y.
  std::vector<Point> map() const;

 private:
  Metric metric_;
  int cities_;
  std::vector<Point> points_;
  std::vector<uint32_t> weights_;
  double ticks_per_unit_ = 1;
};

// The least corner of the points, and the longer side of the box around them.
struct Extent {
  Point corner;
  double side;
};
Extent extent_of(std::span<const Point> points);

// Throws DataError for a count outside the limits.
int checked_cities(double count);
// Throws DataError for anything but a whole number from 0 to kLargestValue.
uint32_t checked_weight(double value);
// Appends the numbers in the text, which white space separates. Throws DataError at any other word.
void read_numbers(std::string_view text, std::vector<double>& numbers);

// The cities of a plan. Throws DataError unless they exist and differ.
std::vector<City> read_tour(std::string_view plan, int cities);
std::string write_tour(std::span<const City> tour);

}  // namespace coppice::tsp
