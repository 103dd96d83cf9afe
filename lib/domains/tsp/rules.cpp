#include "domains/tsp/rules.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>

namespace coppice::tsp {
namespace {

// A grid over the map's box. Its lines are placed where no simple fraction falls, so that the rounding errors
// of other units or another origin do not move a city to another square.
float on_grid(double share) {
  constexpr double kSquares = 1 << 14;
  constexpr double kOffset = 0.4142;
  return static_cast<float>(std::floor(share * kSquares + kOffset) / kSquares);
}

}  // namespace

// Neighbours are about as many reward units apart in a problem of any size as ten cities in the unit square.
Rules::Rules(std::string_view instance)
    : problem_(Problem::parse(instance)), spacing_(std::sqrt(static_cast<float>(problem_.cities()) / 10)) {
  const std::vector<Point> map = problem_.map();
  if (!map.empty()) {
    const auto [corner, side] = extent_of(map);
    for (const auto& [x, y] : map)
      places_.push_back(side == 0
                            ? std::array{0.0F, 0.0F}
                            : std::array{on_grid((x - corner[0]) / side), on_grid((y - corner[1]) / side)});
  }
  // Without a map, the mean distance is taken to be that of points in the unit square.
  double real = 0;
  double seen = 0;
  for (int city = 1; city < problem_.cities(); ++city) {
    real += problem_.ticks(0, city) / problem_.ticks_per_unit();
    seen += map.empty() ? 0.52 * spacing_ : apart(0, city);
  }
  if (real > 0 && seen > 0) reward_unit_ = real / seen;
}

float Rules::apart(int a, int b) const {
  if (places_.empty()) return static_cast<float>(problem_.ticks(a, b) / reward_unit_);
  const float x = places_[a][0] - places_[b][0];
  const float y = places_[a][1] - places_[b][1];
  return spacing_ * std::sqrt(x * x + y * y);
}

void Rules::put_nearest_first(int city, std::span<City> others) const {
  thread_local std::vector<uint64_t> keys;
  keys.clear();
  // The bits of floats that are not negative sort as the floats do.
  for (const City other : others)
    keys.push_back(uint64_t{std::bit_cast<uint32_t>(apart(city, other))} << 16 | other);
  const auto last = keys.begin() + std::min<ptrdiff_t>(kChoices, std::ssize(keys));
  std::nth_element(keys.begin(), last, keys.end());
  std::sort(keys.begin(), last);
  std::ranges::transform(keys, others.begin(), [](uint64_t key) { return static_cast<City>(key); });
}

Rules::State Rules::start() const {
  State state{0, std::vector<City>(problem_.cities() - 1)};
  std::ranges::iota(state.unvisited, 1);
  put_nearest_first(0, state.unvisited);
  return state;
}

planning::Transition Rules::step(State& state, int action) const {
  const City from = std::exchange(state.city, state.unvisited[action]);
  state.unvisited[action] = state.unvisited.back();
  state.unvisited.pop_back();
  put_nearest_first(state.city, state.unvisited);
  const int end = state.unvisited.empty() ? 0 : state.city;
  const double ticks =
      static_cast<double>(problem_.ticks(from, state.city)) + problem_.ticks(state.city, end);
  return {-ticks / problem_.ticks_per_unit(), state.city, -apart(from, state.city) - apart(state.city, end)};
}

// The map is centred, turned so that the first city lies to the right, and mirrored so that its nearest
// neighbour lies above. A network then has no symmetry to learn.
nn::Items Rules::items() const {
  if (places_.empty()) {
    throw DataError(
        "a network needs coordinates, and this problem has only a matrix of weights; use solve-awa or "
        "--planner mcts");
  }
  using Place = std::complex<float>;
  const int cities = problem_.cities();
  Place centre;
  for (const auto& [x, y] : places_) centre += Place(x, y) / static_cast<float>(cities);
  const auto centred = [&](int city) { return Place(places_[city][0], places_[city][1]) - centre; };
  const Place turn = std::polar(3.0F, -std::arg(centred(0)));
  const float mirror = (centred(start().unvisited[0]) * turn).imag() < 0 ? -1 : 1;

  nn::Items items{cities, {}, {kChoices + 1, {}, {}}};
  std::vector<City> others(cities - 1);
  for (int city = 0; city < cities; ++city) {
    const Place place = centred(city) * turn;
    const float x = place.real();
    const float y = mirror * place.imag();
    const float radius = std::max(std::abs(place), 1e-6F);
    items.features.insert(items.features.end(),
                          {x, y, radius - 1, x / radius, y / radius, city == 0 ? 0 : std::atan2(y, -x) / 2,
                           city == 0 ? 2.0F : 0.0F, 2 * apart(0, city) / spacing_ - 1});
    std::ranges::iota(others, 0);
    if (city < cities - 1) others[city] = static_cast<City>(cities - 1);
    put_nearest_first(city, others);
    for (int i = 0; i <= kChoices; ++i) {
      const int other = i == 0 ? city : i < cities ? others[i - 1] : -1;
      items.neighbours.items.push_back(other);
      items.neighbours.distances.push_back(other < 0 ? 0 : apart(city, other));
    }
  }
  return items;
}

void Rules::observe(const State& state, Rng& /*rng*/, std::span<float> observation) const {
  using Seen = nn::ItemObservation;
  const int count = choices(state);
  const std::span<float> distances = observation.last(kChoices);
  for (int action = 0; action < kChoices; ++action) {
    observation[Seen::kTargets + action] = action < count ? static_cast<float>(state.unvisited[action]) : -1;
    distances[action] = action < count ? apart(state.city, state.unvisited[action]) : 0;
  }
  observation[0] = 2 * static_cast<float>(state.unvisited.size()) / static_cast<float>(max_steps());
  observation[1] = count == 0 ? 0 : 2 * apart(state.city, 0) / spacing_;
  observation[2] = 2 * distances[0];
  observation[3] = 2 * distances[std::max(count - 1, 0)];
  observation[Seen::kFirst] = 0;
  observation[Seen::kCurrent] = state.city;
}

}  // namespace coppice::tsp
