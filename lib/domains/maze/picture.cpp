#include "domains/maze/picture.h"

#include "domains/squares.h"

namespace coppice::maze {

// One unit is one square. The plan is drawn as a line too, which breaks where it takes a teleport.
Scene draw(const Rules& rules, std::string_view plan) {
  const Grid& grid = rules.grid();
  Scene scene{.width = 1.0 * grid.width,
              .height = 1.0 * grid.height,
              .pixels_per_unit = std::clamp(640.0 / std::max(grid.width, grid.height), 2.0, 24.0),
              .steps = static_cast<int>(plan.size()),
              .seconds_per_step = 0.12};
  scene.background =
      fmt::format(R"(<rect width="{}" height="{}" fill="#f3efe6"/>)", grid.width, grid.height) +
      cover_squares(grid.width, grid.height, "#555b66", [&](int x, int y) {
        return !grid.is_open({static_cast<int16_t>(x), static_cast<int16_t>(y)});
      });

  Scene::Sprite walker{std::string(kPlayerMarkup), {{0, 1.0 * grid.start.x, 1.0 * grid.start.y}}};
  Rules::State state = rules.start();
  std::string line = fmt::format("M{} {}", state.at.x, state.at.y);
  for (int step = 1; step <= scene.steps; ++step) {
    const int move = Rules::action_of(plan[step - 1]);
    const Square ahead = state.at.beside(move % kDirections);
    rules.step(state, move);
    line += fmt::format("L{} {}", ahead.x, ahead.y);
    if (move >= kDirections) line += fmt::format("M{} {}", state.at.x, state.at.y);
    walker.poses.push_back({step, 1.0 * state.at.x, 1.0 * state.at.y});
  }
  scene.background += fmt::format(
      R"svg(<path d="{}" transform="translate(.5 .5)" fill="none" stroke="#56b4e9" stroke-width=".22" stroke-linejoin="round"/>)svg",
      line);
  for (const Square square : grid.open_squares()) {
    if (!grid.is_teleport(square)) continue;
    scene.background += fmt::format(
        R"(<circle class="teleport" cx="{0}.5" cy="{1}.5" r=".46" fill="#e69f00"/><text x="{0}.5" y="{1}.74" font-size=".8" font-family="sans-serif" text-anchor="middle">{2}</text>)",
        square.x, square.y, grid.mark(square));
  }
  scene.sprites.push_back(std::move(walker));
  scene.foreground = goal_markup(grid.goal.x, grid.goal.y);
  return scene;
}

}  // namespace coppice::maze
