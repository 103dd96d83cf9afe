#include "domains/tsp/problem.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"

namespace coppice::tsp {
namespace {

// TSPLIB writes DDD.MM, and its published optima need this value of pi.
double radians(double degrees_and_minutes) {
  constexpr double kPi = 3.141592;  // NOLINT(modernize-use-std-numbers)
  const double degrees = std::trunc(degrees_and_minutes);
  return kPi * (degrees + 5 * (degrees_and_minutes - degrees) / 3) / 180;
}

double kilometres(Point a, Point b) {
  constexpr double kEarthRadius = 6378.388;
  const double across = std::cos(radians(a[1]) - radians(b[1]));
  const double cosine = 0.5 * ((1 + across) * std::cos(radians(a[0]) - radians(b[0])) -
                               (1 - across) * std::cos(radians(a[0]) + radians(b[0])));
  return kEarthRadius * std::acos(std::clamp(cosine, -1.0, 1.0));
}

uint32_t nearest(double value) { return static_cast<uint32_t>(std::floor(value + 0.5)); }

}  // namespace

int checked_cities(double count) {
  if (count >= 2 && count <= kMostCities && count == std::floor(count)) return static_cast<int>(count);
  throw DataError("a tour has 2 to {} cities, and this has {}", kMostCities, count);
}

uint32_t checked_weight(double value) {
  if (value >= 0 && value <= kLargestValue && value == std::floor(value)) return static_cast<uint32_t>(value);
  throw DataError("the weight {} is not a whole number from 0 to {:.0f}", value, kLargestValue);
}

Extent extent_of(std::span<const Point> points) {
  Point low = points[0];
  Point high = low;
  for (const Point& point : points) {
    low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
    high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
  }
  return {low, std::max(high[0] - low[0], high[1] - low[1])};
}

Problem::Problem(Metric metric, std::vector<Point> points)
    : metric_(metric),
      cities_(checked_cities(static_cast<double>(points.size()))),
      points_(std::move(points)) {
  for (Point& point : points_) {
    for (double& value : point) {
      if (std::abs(value) > kLargestValue)
        throw DataError("the coordinate {} is further than {:.0f} from 0", value, kLargestValue);
      value += 0.0;  // -0 becomes 0
    }
  }
  if (metric != Metric::kExact) return;
  const double side = extent_of(points_).side;
  if (side > 0 && side < 1e-13) throw DataError("the map is {} across; use smaller units", side);
  while (side * ticks_per_unit_ <= 2e8 && ticks_per_unit_ < 1e22) ticks_per_unit_ *= 10;
}

Problem::Problem(int cities, std::vector<uint32_t> weights)
    : metric_(Metric::kExplicit), cities_(checked_cities(cities)), weights_(std::move(weights)) {}

uint32_t Problem::ticks(int a, int b) const {
  if (a == b) return 0;
  if (a < b) std::swap(a, b);
  if (metric_ == Metric::kExplicit) return weights_[static_cast<size_t>(a) * (a - 1) / 2 + b];
  const double x = std::abs(points_[a][0] - points_[b][0]);
  const double y = std::abs(points_[a][1] - points_[b][1]);
  switch (metric_) {
    case Metric::kCeiling:
      return static_cast<uint32_t>(std::ceil(std::sqrt(x * x + y * y)));
    case Metric::kManhattan:
      return nearest(x + y);
    case Metric::kMaximum:
      return nearest(std::max(x, y));
    case Metric::kAtt:
      return static_cast<uint32_t>(std::ceil(std::sqrt((x * x + y * y) / 10)));
    case Metric::kGeo:
      return static_cast<uint32_t>(kilometres(points_[a], points_[b]) + 1);
    default:
      return nearest(std::sqrt(x * x + y * y) * ticks_per_unit_);
  }
}

std::vector<Point> Problem::map() const {
  if (metric_ != Metric::kGeo) return points_;
  double latitude = 0;
  for (const Point& point : points_) latitude += radians(point[0]) / cities_;
  std::vector<Point> flat;
  flat.reserve(points_.size());
  for (const Point& point : points_)
    flat.push_back({radians(point[1]) * std::cos(latitude), radians(point[0])});
  return flat;
}

void read_numbers(std::string_view text, std::vector<double>& numbers) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), is_space)) != text.end();) {
    const char* end = std::find_if(at, text.end(), is_space);
    double& value = numbers.emplace_back();
    const auto [stop, error] =
        std::from_chars(*at == '+' && end - at > 1 && at[1] != '-' ? at + 1 : at, end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value))
      throw DataError("wanted a number, found '{:.40}'", valid_utf8({at, end}));
    at = end;
  }
}

Problem Problem::parse(std::string_view text) {
  const size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
  const auto* name = std::ranges::find(kMetricNames, text.substr(0, end));
  if (name == kMetricNames.end())
    throw DataError("not a TSP instance: it must start with one of {}", fmt::join(kMetricNames, ", "));
  const auto metric = static_cast<Metric>(name - kMetricNames.begin());
  std::vector<double> numbers;
  read_numbers(text.substr(end), numbers);
  if (metric == Metric::kExplicit) {
    const auto cities = static_cast<size_t>(std::sqrt(2.0 * static_cast<double>(numbers.size()))) + 1;
    if (cities * (cities - 1) / 2 != numbers.size())
      throw DataError("{} weights do not make a lower triangle", numbers.size());
    std::vector<uint32_t> weights(numbers.size());
    std::ranges::transform(numbers, weights.begin(), checked_weight);
    return {static_cast<int>(cities), std::move(weights)};
  }
  if (numbers.size() % 2 != 0) throw DataError("the last city has only one coordinate");
  std::vector<Point> points(numbers.size() / 2);
  for (size_t i = 0; i < points.size(); ++i) points[i] = {numbers[2 * i], numbers[2 * i + 1]};
  return {metric, std::move(points)};
}

std::string Problem::text() const {
  std::string text = fmt::format("{}\n", kMetricNames[static_cast<size_t>(metric_)]);
  for (const auto& [x, y] : points_) text += fmt::format("{} {}\n", x, y);
  for (size_t first = 0, size = 1; first < weights_.size(); first += size++)
    text += fmt::format("{}\n", fmt::join(std::span(weights_).subspan(first, size), " "));
  return text;
}

std::vector<City> read_tour(std::string_view plan, int cities) {
  std::vector<double> numbers;
  read_numbers(plan, numbers);
  std::vector<City> tour;
  std::vector<bool> visited(cities);
  for (const double number : numbers) {
    if (number < 1 || number > cities || number != std::floor(number))
      throw DataError("the plan visits {}, and the cities are 1 to {}", number, cities);
    tour.push_back(static_cast<City>(number - 1));
    if (visited[tour.back()]) throw DataError("the plan visits city {} twice", number);
    visited[tour.back()] = true;
  }
  return tour;
}

std::string write_tour(std::span<const City> tour) {
  std::string plan;
  for (const City city : tour) plan += (plan.empty() ? "" : " ") + std::to_string(city + 1);
  return plan;
}

}  // namespace coppice::tsp
