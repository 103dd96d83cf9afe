#include "domains/pieces_picture.h"

#include <fmt/format.h>

#include <algorithm>

namespace coppice {

Scene draw_pieces(const BoardFeatures& board, std::span<const std::vector<Piece>> states) {
  Scene scene{.width = 1.0 * board.extent[0],
              .height = 1.0 * board.extent[1],
              .pixels_per_unit = std::clamp(640.0 / std::ranges::max(board.extent), 2.0, 40.0),
              .steps = static_cast<int>(states.size()) - 1,
              .seconds_per_step = 0.4};
  for (const auto& [x, y] : board.places)
    scene.background += fmt::format(R"(<rect x="{}" y="{}" width="1" height="1" fill="#f3efe6"/>)", x, y);
  for (size_t piece = 0; piece < states[0].size(); ++piece) {
    Scene::Sprite tile{
        fmt::format(
            R"(<rect x=".05" y=".05" width=".9" height=".9" rx=".12" fill="#56b4e9" stroke="#004c78" stroke-width=".04"/><text x=".5" y=".66" font-size=".45" font-family="sans-serif" text-anchor="middle">{}</text>)",
            piece + 1),
        {}};
    for (int step = 0; step <= scene.steps; ++step) {
      const auto rests_at = [&](int other) { return states[other][piece] == states[step][piece]; };
      if (step > 0 && step < scene.steps && rests_at(step - 1) && rests_at(step + 1)) continue;
      const auto& [x, y] = board.places[states[step][piece] / board.piece_kinds];
      tile.poses.push_back({step, 1.0 * x, 1.0 * y});
    }
    scene.sprites.push_back(std::move(tile));
  }
  return scene;
}

}  // namespace coppice
