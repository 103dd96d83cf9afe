// Instances for tests of search, their optima by methods that share no code with it, and a guide that lies.
#pragma once

#include <cmath>
#include <map>

#include "domains/domain.h"
#include "domains/tsp/problem.h"
#include "puzzle/puzzle.h"

namespace coppice::test {

template <class P>
std::map<typename P::State, int> distances_from_goal(const P& puzzle, int most) {
  std::map<typename P::State, int> distances{{puzzle.goal(), 0}};
  std::vector<typename P::State> layer{puzzle.goal()};
  for (int depth = 1; depth <= most; ++depth) {
    for (const auto& state : std::exchange(layer, {})) {
      puzzle::for_each_move(puzzle, state, [&](int /*action*/, const auto& next, int /*cost*/) {
        if (distances.emplace(next, depth).second) layer.push_back(next);
      });
    }
  }
  return distances;
}

inline std::string generated(const std::string& name, const std::map<std::string, std::string>& given,
                             int number) {
  std::map<std::string, std::string> options = given;
  for (const GeneratorOption& option : find_domain(name).generator_options())
    options.emplace(option.name, option.default_value);
  Rng rng(number);
  return find_domain(name).generator(options)(rng);
}

// From the text alone, by relaxing every move until none helps.
inline std::optional<double> shortest_path(const std::vector<std::string>& rows, int start, int goal) {
  const auto side = static_cast<int>(rows.size());
  std::vector<double> costs(rows.size() * rows.size(), kForever);
  costs[start] = 0;
  for (std::vector<double> before; before != costs;) {
    before = costs;
    for (int i = 0; i < 9 * side * side; ++i) {
      const int x = i / 9 % side;
      const int y = i / 9 / side;
      const int to_x = x + i % 3 - 1;
      const int to_y = y + i % 9 / 3 - 1;
      const auto can_enter = [&](int across, int down) {
        return rows[down][across] == '.' || (rows[down][across] == 'W' && rows[y][x] == 'W');
      };
      if (std::min(to_x, to_y) < 0 || std::max(to_x, to_y) >= side || !can_enter(to_x, to_y) ||
          !can_enter(to_x, y) || !can_enter(x, to_y))
        continue;
      costs[to_y * side + to_x] =
          std::min(costs[to_y * side + to_x], costs[i / 9] + std::hypot(to_x - x, to_y - y));
    }
  }
  return costs[goal] == kForever ? std::nullopt : std::optional(costs[goal]);
}

// Bellman's recursion over sets of cities.
inline double shortest_tour(const tsp::Problem& problem) {
  const int size = problem.cities();
  std::vector<std::vector<double>> best(size_t{1} << size, std::vector<double>(size, kForever));
  best[1][0] = 0;
  for (size_t set = 1; set < best.size(); set += 2) {
    for (int last = 0; last < size; ++last) {
      for (int next = 1; next < size; ++next) {
        double& longer = best[set | size_t{1} << next][next];
        if ((set >> next & 1) == 0) longer = std::min(longer, best[set][last] + problem.ticks(last, next));
      }
    }
  }
  double least = kForever;
  for (int last = 1; last < size; ++last) least = std::min(least, best.back()[last] + problem.ticks(last, 0));
  return least / problem.ticks_per_unit();
}

// Every metric, with ties, repeated cities, huge values, and weights that break the triangle inequality.
inline tsp::Problem random_problem(int number, int cities) {
  Rng rng(number);
  const auto metric = static_cast<tsp::Metric>(number % tsp::kMetricNames.size());
  const double side = std::array{4.0, 90.0, 1e9}.at(rng.below(3));
  if (metric == tsp::Metric::kExplicit) {
    std::vector<uint32_t> weights(cities * (cities - 1) / 2);
    for (uint32_t& weight : weights) weight = static_cast<uint32_t>(rng.uniform(0, side));
    return {cities, weights};
  }
  std::vector<tsp::Point> points(cities);
  for (tsp::Point& point : points)
    point = {std::round(rng.uniform(-side, side)), std::round(rng.uniform(-side, side))};
  return {metric, points};
}

// Gives each child the next of its values, in a cycle.
class HostileGuide : public Guide {
 public:
  explicit HostileGuide(std::vector<float> values) : values_(std::move(values)) {}
  void add(const PieceBatch& /*batch*/) override {}
  void estimate(std::span<float> costs_to_go) override {
    for (float& cost : costs_to_go) cost = values_[calls_++ % values_.size()];
  }

 private:
  std::vector<float> values_;
  size_t calls_ = 0;
};

}  // namespace coppice::test
