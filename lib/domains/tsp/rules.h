// The tour as a decision process. It starts at the first city, and action k goes to the (k + 1)th nearest
// that is still unvisited. The last step also returns to the start.
#pragma once

#include <vector>

#include "domains/tsp/problem.h"
#include "planning/mdp.h"

namespace coppice::tsp {

class Rules {
 public:
  struct State {
    City city = 0;
    std::vector<City> unvisited;  // the actions' cities come first, in order
  };

  static constexpr int kChoices = 20;
  static constexpr int kCityFeatures = 8;
  static constexpr planning::Shape kShape{nn::ItemObservation::size(kChoices), kChoices, kCityFeatures};

  explicit Rules(std::string_view instance);

  State start() const;
  int max_steps() const { return problem_.cities() - 1; }
  static bool is_solved(const State& state, int /*steps*/) { return state.unvisited.empty(); }
  static planning::ActionSet legal_actions(const State& state) {
    return (planning::ActionSet{1} << choices(state)) - 1;
  }
  planning::Transition step(State& state, int action) const;
  static void write_step(std::string& plan, int city) {
    plan += (plan.empty() ? "1 " : " ") + std::to_string(city + 1);
  }

  double reward_unit() const { return reward_unit_; }
  // Throws DataError for a problem without coordinates.
  nn::Items items() const;
  void observe(const State& state, Rng& rng, std::span<float> observation) const;

 private:
  static int choices(const State& state) {
    return std::min<int>(kChoices, static_cast<int>(state.unvisited.size()));
  }
  // In reward units, and by the map where there is one.
  float apart(int a, int b) const;
  void put_nearest_first(int city, std::span<City> others) const;

  Problem problem_;
  std::vector<std::array<float, 2>> places_;  // on the map, free of its units and origin
  float spacing_ = 1;                         // from the map's units to reward units
  double reward_unit_ = 1;
};

}  // namespace coppice::tsp
