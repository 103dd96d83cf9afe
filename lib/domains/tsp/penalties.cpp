#include "domains/tsp/penalties.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "domains/tsp/local_search.h"
#include "domains/tsp/path_space.h"

namespace coppice::tsp {
namespace {

constexpr int kStencil = BoardFeatures::kStencil;

std::vector<City> all_cities(const Distances& distances) {
  std::vector<City> cities(distances.cities());
  std::ranges::iota(cities, 0);
  return cities;
}

// The mean edge of the spanning tree.
double typical_distance(const Distances& distances) {
  const std::vector<Length> none(distances.cities());
  return std::max(
      static_cast<double>(spanning_tree(distances, none, all_cities(distances))) / distances.cities(), 1.0);
}

}  // namespace

BoardFeatures city_features(const Distances& distances) {
  const int cities = distances.cities();
  const double typical = typical_distance(distances);
  std::vector<int> degrees(cities);
  spanning_tree(distances, std::vector<Length>(cities), all_cities(distances), degrees);

  BoardFeatures board{.cells = cities, .channels = kStencil + 3, .piece_kinds = 1, .can_turn = false};
  board.places.resize(cities);
  std::vector<City> others = all_cities(distances);
  const int known = std::min(kStencil, cities);
  for (int city = 0; city < cities; ++city) {
    const auto rank = [&](City other) { return std::tuple(other != city, distances(city, other), other); };
    std::ranges::partial_sort(others, others.begin() + known, {}, rank);
    for (int i = 0; i < kStencil; ++i) {
      board.neighbours.push_back(i < known ? others[i] : -1);
      const auto ticks = static_cast<double>(distances(city, others[std::min(i, known - 1)]));
      board.planes.push_back(i == 0 ? 1 : static_cast<float>(std::min(ticks / typical, 16.0) / 2 - 1));
    }
    board.planes.insert(board.planes.end(), {static_cast<float>(degrees[city] - 2),
                                             degrees[city] == 1 ? 1.0F : 0, city == 0 ? 1.0F : 0});
  }
  return board;
}

std::vector<Length> penalties_from(const Distances& distances, std::span<const float> numbers) {
  constexpr float kLargest = 100;  // so that no sum overflows
  const double typical = typical_distance(distances);
  std::vector<Length> penalties(numbers.size());
  std::ranges::transform(numbers, penalties.begin(), [&](float number) {
    return std::isnan(number) ? 0 : std::llround(typical * std::clamp(number, -kLargest, kLargest));
  });
  return penalties;
}

// A penalty's gradient is its city's degree in the bound's tree, less its degree in a tour.
BoundLesson penalty_lesson(Distances distances, Rng& rng) {
  constexpr size_t kStates = 8;
  const std::vector<City> tour = good_tour(distances, [] { return true; });
  std::vector<std::vector<City>> states(kStates);  // the cities left, the next one first
  for (std::vector<City>& left : states) {
    left = tour;
    std::erase(left, 0);
    if (rng.below(2) == 0) std::ranges::reverse(left);
    left.erase(left.begin(), left.begin() + static_cast<ptrdiff_t>(rng.below((left.size() + 1) / 2)));
  }
  BoardFeatures features = city_features(distances);
  const auto value = [distances = std::move(distances), states](std::span<const float> numbers,
                                                                std::span<float> gradient) {
    const std::vector<Length> penalties = penalties_from(distances, numbers);
    std::vector<int> excess(numbers.size());
    Length total = 0;
    for (const std::vector<City>& left : states) {
      total += way_home(distances, penalties, left, excess) + penalties[left[0]];
      for (const City city : left) excess[city] -= city == left[0] ? 1 : 2;
    }
    const double scale = 1.0 / kStates / distances.cities();
    for (size_t city = 0; city < excess.size(); ++city)
      gradient[city] = static_cast<float>(scale * excess[city]);
    return scale * static_cast<double>(total) / typical_distance(distances);
  };
  return {std::move(features), value};
}

}  // namespace coppice::tsp
