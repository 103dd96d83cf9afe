#include "domains/sokoban/picture.h"

#include <unordered_map>

#include "domains/sokoban/rules.h"
#include "domains/squares.h"

namespace coppice::sokoban {
namespace {

constexpr std::string_view kBox =
    R"(<rect class="box" x=".1" y=".1" width=".8" height=".8" rx=".1" fill="#e69f00" stroke="#7a5200" stroke-width=".06"/>)";

}  // namespace

Scene draw(Level level, std::string_view plan) {
  Scene scene{.width = 1.0 * level.width,
              .height = 1.0 * level.height,
              .pixels_per_unit = 28,
              .steps = static_cast<int>(plan.size()),
              .seconds_per_step = 0.2};
  const std::vector<int> interior = level.interior();
  const auto cover = [&](std::string_view colour, const auto& chosen) {
    return cover_squares(level.width, level.height, colour,
                         [&](int x, int y) { return chosen(y * level.width + x); });
  };
  scene.background =
      cover("#f3efe6", [&](int square) { return std::ranges::binary_search(interior, square); }) +
      cover("#555b66", [&](int square) { return level.has(square, Level::kWall); });

  const auto pose = [&](int step, int square) {
    const auto [y, x] = std::div(square, level.width);
    return Scene::Pose{step, 1.0 * x, 1.0 * y};
  };
  std::unordered_map<int, size_t> box_at;
  for (int square = 0; square < level.width * level.height; ++square) {
    const Scene::Pose place = pose(0, square);
    // Goals lie on top, so that one under a box or the player still shows.
    if (level.has(square, Level::kGoal)) scene.foreground += goal_markup(place.x, place.y);
    if (!level.has(square, Level::kBox)) continue;
    box_at[square] = scene.sprites.size();
    scene.sprites.push_back({std::string(kBox), {place}});
  }

  Scene::Sprite player{std::string(kPlayerMarkup), {pose(0, level.player)}};
  for (int step = 1; step <= scene.steps; ++step) {
    const int direction = Rules::action_of(plan[step - 1]);
    if (level.move(direction) == Level::Move::kPush) {
      const int to = level.player + level.offset(direction);
      std::vector<Scene::Pose>& poses = scene.sprites[box_at[to] = box_at[level.player]].poses;
      if (poses.back().step < step - 1) poses.push_back(pose(step - 1, level.player));
      poses.push_back(pose(step, to));
    }
    player.poses.push_back(pose(step, level.player));
  }
  scene.sprites.push_back(std::move(player));
  return scene;
}

}  // namespace coppice::sokoban
