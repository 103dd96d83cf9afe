#include "domains/cube/picture.h"

#include <fmt/format.h>

namespace coppice::cube {
namespace {

Scene::Pose pose_at(int step, int facelet) {
  constexpr std::array<std::array<int, 2>, 6> kNet{{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {3, 1}}};
  const int row = facelet % 9 / 3;
  return {step, 3.2 * kNet[facelet / 9][0] + facelet % 3, 3.2 * kNet[facelet / 9][1] + row};
}

std::string markup(int face) {
  constexpr std::array kColours{"#fff", "#e8604c", "#4fc38a", "#f0e442", "#f5a442", "#56b4e9"};
  return fmt::format(
      R"(<rect x=".04" y=".04" width=".92" height=".92" rx=".1" fill="{}" stroke="#333" stroke-width=".04"/><text x=".5" y=".66" font-size=".45" font-family="sans-serif" text-anchor="middle">{}</text>)",
      kColours[face], kFaces[face]);
}

}  // namespace

Scene draw(const Cube& cube, std::string_view plan) {
  std::vector<Pieces> states{cube.start()};
  puzzle::follow(cube, plan, [&](const Pieces& state, int /*cost*/) { states.push_back(state); });
  Scene scene{.width = 12.6,
              .height = 9.4,
              .pixels_per_unit = 24,
              .steps = static_cast<int>(states.size()) - 1,
              .seconds_per_step = 0.7};
  for (int face = 0; face < 6; ++face) scene.sprites.push_back({markup(face), {pose_at(0, 9 * face + 4)}});
  for (int piece = 0; piece < kPieces; ++piece) {
    for (int number = 0; number < ways_of(piece); ++number) {
      Scene::Sprite sprite{markup(facelet_at(piece, solved()[piece], number) / 9), {}};
      for (int step = 0; step <= scene.steps; ++step)
        sprite.poses.push_back(pose_at(step, facelet_at(piece, states[step][piece], number)));
      scene.sprites.push_back(std::move(sprite));
    }
  }
  return scene;
}

}  // namespace coppice::cube
