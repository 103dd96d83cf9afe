#include "domains/tsp/edge_space.h"

#include <algorithm>

namespace coppice::tsp {

EdgeSpace::EdgeSpace(const Distances& distances, Length known_tour, const search::Limits& limits,
                     const Stopwatch& clock)
    : distances_(distances),
      known_tour_(known_tour),
      seconds_(limits.seconds),
      clock_(clock),
      tree_(distances),
      penalties_(distances.cities()),
      required_(distances.cities()) {}

bool EdgeSpace::past(double share_of_time) const {
  throw_if_stopped();
  return seconds_ != kForever && clock_.seconds() >= share_of_time * seconds_;
}

EdgeSpace::Child EdgeSpace::root() {
  const int cities = distances_.cities();
  const OneTree::Ascent ascent{static_cast<int>(std::min(2000.0, 2e9 / cities / cities)),
                               std::clamp(cities / 2, 3, 20), 1};
  return add({0, {}}, tree_.ascend(known_tour_, ascent, [&] { return past(0.9); }));
}

// A 1-tree that is a tour is the best of its set.
EdgeSpace::Child EdgeSpace::add(const Branch& branch, Length bound) {
  const State state = branches_.size();
  *branches_.append() = branch;
  std::ranges::copy(tree_.penalties, penalties_.append());
  return tree_.is_tour() ? Child{state, bound, 0, true} : Child{state, 0, bound, false};
}

void EdgeSpace::set(Edge edge, OneTree::Rule rule) {
  tree_.set_rule(edge, rule);
  changed_.push_back(edge);
}

void EdgeSpace::undo_to(size_t changes) {
  for (; changed_.size() > changes; changed_.pop_back()) {
    const Edge edge = changed_.back();
    for (const City city : edge) required_[city] -= tree_.rule(edge) == OneTree::kRequired ? 1 : 0;
    tree_.set_rule(edge, OneTree::kFree);
  }
}

// A city with two required edges can have no other. False if the branch needs such a one.
bool EdgeSpace::apply(const Branch& branch) {
  for (const auto& [edge, rule] : branch.decisions) {
    if (rule == OneTree::kFree || tree_.rule(edge) == rule) continue;
    if (tree_.rule(edge) != OneTree::kFree) return false;
    set(edge, rule);
    for (const City city : edge) {
      if (rule != OneTree::kRequired || ++required_[city] < 2) continue;
      for (City other = 0; other < static_cast<City>(distances_.cities()); ++other) {
        if (other != city && tree_.rule({city, other}) == OneTree::kFree)
          set({city, other}, OneTree::kForbidden);
      }
    }
  }
  return true;
}

void EdgeSpace::restore(State state) {
  undo_to(0);
  std::vector<State> path;
  for (State above = state; above != 0; above = branches_[above].parent) path.push_back(above);
  for (; !path.empty(); path.pop_back()) apply(branches_[path.back()]);
  std::copy_n(penalties_.row(state), distances_.cities(), tree_.penalties.begin());
  tree_.build();
}

bool EdgeSpace::enter(State state, Length /*g*/) {
  restore(current_ = state);
  return true;
}

void EdgeSpace::expand(Length limit, std::vector<Child>& children) {
  // A city that already has a required edge makes only two branches. The longest edges are the likeliest to
  // go.
  const std::vector<int>& degrees = tree_.degrees();
  const auto merit = [&](size_t city) {
    return std::tuple(degrees[city] > 2, required_[city], degrees[city]);
  };
  City city = 0;
  for (City other = 1; other < static_cast<City>(distances_.cities()); ++other)
    city = merit(other) > merit(city) ? other : city;
  std::vector<Edge> free;
  for (const Edge edge : tree_.edges()) {
    if ((edge[0] == city || edge[1] == city) && tree_.rule(edge) == OneTree::kFree) free.push_back(edge);
  }
  std::ranges::stable_sort(free, std::greater<>(), [&](Edge edge) { return distances_(edge[0], edge[1]); });

  const Decision first{free[0], OneTree::kRequired};
  const std::array branches{Branch{current_, {Decision{free[0], OneTree::kForbidden}, {}}},
                            Branch{current_, {first, {free[1], OneTree::kForbidden}}},
                            Branch{current_, {first, {free[1], OneTree::kRequired}}}};
  const size_t changes = changed_.size();
  for (const Branch& branch : branches) {
    if (apply(branch)) {
      std::copy_n(penalties_.row(current_), distances_.cities(), tree_.penalties.begin());
      const Length bound =
          tree_.ascend(std::min(limit, known_tour_), {25, 3, 0.5}, [&] { return past(0.98); });
      if (bound < std::min(limit, OneTree::kNoTour)) children.push_back(add(branch, bound));
    }
    undo_to(changes);
  }
}

std::string EdgeSpace::plan(std::span<const State> path) {
  restore(path.back());
  std::vector<City> both(distances_.cities());  // the exclusive or of each city's two neighbours
  for (const auto& [a, b] : tree_.edges()) {
    both[a] ^= b;
    both[b] ^= a;
  }
  std::vector<City> tour{0, tree_.edges().back()[1]};
  while (tour.size() < both.size()) tour.push_back(both[tour.back()] ^ tour.end()[-2]);
  return write_tour(tour);
}

}  // namespace coppice::tsp
