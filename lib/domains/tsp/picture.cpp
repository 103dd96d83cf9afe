#include "domains/tsp/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace coppice::tsp {

Scene draw(const Problem& problem, std::span<const City> tour) {
  constexpr double kMargin = 18;
  constexpr int kMostNumbered = 60;
  const int cities = problem.cities();
  std::vector<Point> places = problem.map();
  while (std::ssize(places) < cities) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(places.size()) / cities;
    places.push_back({std::sin(angle), std::cos(angle)});
  }
  const auto [corner, side] = extent_of(places);
  const double size = std::clamp(60 * std::sqrt(cities), 200.0, 900.0);
  Point most{0, 0};
  for (Point& place : places) {
    for (const int axis : {0, 1}) {
      place[axis] = side > 0 ? size * ((place[axis] - corner[axis]) / side) : 0;
      most[axis] = std::max(most[axis], place[axis]);
    }
  }
  for (Point& place : places) place = {kMargin + place[0], kMargin + most[1] - place[1]};

  const int steps = std::max(static_cast<int>(tour.size()) - 1, 0);
  Scene scene{std::ceil(most[0] + 2 * kMargin), std::ceil(most[1] + 2 * kMargin), 1, steps,
              std::min(0.4, 30.0 / cities)};
  Scene::Sprite traveller{R"(<circle r="7" fill="none" stroke="#d55e00" stroke-width="2.5"/>)", {}};
  std::string path;
  for (const City city : tour) {
    path += fmt::format("{:.1f},{:.1f} ", places[city][0], places[city][1]);
    traveller.poses.push_back({static_cast<int>(traveller.poses.size()), places[city][0], places[city][1]});
  }
  scene.background = fmt::format(
      R"(<rect width="{}" height="{}" fill="#f7f7f4"/><{} points="{}" fill="none" stroke="#0072b2" stroke-width="1.5" stroke-linejoin="round"/>)",
      scene.width, scene.height, std::ssize(tour) == cities ? "polygon" : "polyline", path);
  for (int city = 0; city < cities; ++city) {
    const auto [x, y] = places[city];
    scene.background +=
        fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="#222"/>)", x, y, cities > 200 ? 1.8 : 3);
    if (cities <= kMostNumbered)
      scene.background += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="10" fill="#555">{}</text>)",
                                      x + 4, y - 5, city + 1);
  }
  if (!tour.empty()) scene.sprites.push_back(std::move(traveller));
  return scene;
}

}  // namespace coppice::tsp
