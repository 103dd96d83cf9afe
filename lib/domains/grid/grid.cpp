#include "domains/grid/grid.h"

#include "domains/grid/rules.h"
#include "domains/grid/scenario.h"
#include "domains/grid/space.h"
#include "domains/square_domain.h"
#include "domains/squares.h"
#include "planning/play.h"

namespace coppice::grid {
namespace {

// The start and the goal are drawn from the largest connected region.
std::string generate(int width, int height, double density, Rng& rng) {
  std::string rows;
  for (int y = 0; y < height; ++y, rows += '\n') {
    for (int x = 0; x < width; ++x) rows += rng.uniform() < density ? Map::kBlocked : Map::kGround;
  }
  rows[0] = rows[1] = Map::kGround;
  const Map map(rows);
  std::vector<bool> seen(map.squares());
  std::vector<Square> largest;
  for (Square at{0, 0}; at.y < height; ++at.y) {
    for (at.x = 0; at.x < width; ++at.x) {
      if (seen[map.index(at)] || map.moves(at) == 0) continue;
      std::vector<Square> region{at};
      seen[map.index(at)] = true;
      for (size_t i = 0; i < region.size(); ++i) {
        for (unsigned moves = map.moves(region[i]); moves != 0; moves &= moves - 1) {
          const Square to = region[i].after(std::countr_zero(moves));
          if (!seen[map.index(to)]) region.push_back(to);
          seen[map.index(to)] = true;
        }
      }
      if (region.size() > largest.size()) largest = std::move(region);
    }
  }
  rng.shuffle(largest);
  return fmt::format("{} {} {} {}\n{}", largest[0].x, largest[0].y, largest[1].x, largest[1].y, rows);
}

// One unit is one square. The plan is drawn as a line too.
Scene draw_query(const Query& query, std::string_view plan) {
  const Map& map = *query.map;
  const int side = std::max(map.width, map.height);
  Scene scene{.width = 1.0 * map.width,
              .height = 1.0 * map.height,
              .pixels_per_unit = std::min(768.0 / side, 24.0),
              .steps = static_cast<int>(plan.size()),
              .seconds_per_step = std::min(0.12, 20.0 / static_cast<double>(plan.size() + 1))};
  const auto squares_of = [&](char mark, std::string_view colour) {
    return cover_squares(map.width, map.height, colour, [&](int x, int y) { return map.mark(x, y) == mark; });
  };
  // On a large map the marks are larger than a square.
  const double scale = std::max(1.0, side / 48.0);
  const auto enlarged = [&](Square at, std::string_view markup) {
    return fmt::format(R"svg(<g transform="translate({} {}) scale({}) translate(-.5 -.5)">{}</g>)svg",
                       at.x + 0.5, at.y + 0.5, scale, markup);
  };
  Scene::Sprite walker{enlarged({0, 0}, kPlayerMarkup), {{0, 1.0 * query.start.x, 1.0 * query.start.y}}};
  Square at = query.start;
  std::string line = fmt::format("M{} {}", at.x, at.y);
  for (const char letter : plan) {
    at = at.after(Rules::action_of(letter));
    line += fmt::format("L{} {}", at.x, at.y);
    walker.poses.push_back({static_cast<int>(walker.poses.size()), 1.0 * at.x, 1.0 * at.y});
  }
  scene.background = fmt::format(
      R"svg(<rect width="{}" height="{}" fill="#f3efe6"/>{}{}<path d="{}" transform="translate(.5 .5)" fill="none" stroke="#d55e00" stroke-width="{}" stroke-linejoin="round"/>)svg",
      map.width, map.height, squares_of(Map::kBlocked, "#555b66"), squares_of(Map::kWater, "#b5dcf2"), line,
      0.22 * scale);
  scene.sprites.push_back(std::move(walker));
  scene.foreground = enlarged(query.goal, goal_markup(0, 0));
  return scene;
}

class Grids : public SquareDomain<Space, Query> {
 public:
  std::string name() const override { return "grid"; }
  std::string summary() const override {
    return "two connected squares on a map of scattered blocks, with diagonal moves";
  }

  std::vector<GeneratorOption> generator_options() const override {
    return {{"size", "32", "Squares a side: 32, 64x48 (width by height), or a range 16-32"},
            {"density", "0.3", "Share of the squares that are blocked, from 0 to 0.9"}};
  }

  Generator generator(const std::map<std::string, std::string>& options) const override {
    const SizeRange size = parse_size(options.at("size"));
    const double density = parse_number(options.at("density"));
    if (std::min(size.widths.low, size.heights.low) < 2 ||
        std::max(size.widths.high, size.heights.high) > kMaxSide)
      throw UsageError("--size runs from 2 to {} squares a side", kMaxSide);
    if (density > 0.9) throw UsageError("--density is a share of the squares, from 0 to 0.9");
    return [=](Rng& rng) {
      const auto [width, height] = size.draw(rng);
      return generate(width, height, density, rng);
    };
  }

  std::string canonical(std::string_view text) const override { return Query(text).text(); }
  std::vector<TextFormat> text_formats() const override { return {scenario_format()}; }
  Scene draw(std::string_view instance, std::string_view plan) const override {
    return draw_query(Query(instance), plan);
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    planning::Replay result = planning::replay<Rules>(instance, plan);
    Length length = 0;
    for (const char letter : plan) length += length_of(Rules::action_of(letter));
    result.cost = static_cast<double>(length) / kStraight;
    return result;
  }

  planning::Shape episode_shape() const override { return Rules::kShape; }
  planning::Tuning tuning() const override {
    return {.reward_scale = 0.1, .episode_steps = 100, .held_back = 300};
  }
  std::string action_name(int action) const override {
    return std::array{"up", "down", "left", "right", "up left", "up right", "down left", "down right"}.at(
        action);
  }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules>(requests, settings).play();
  }

  UsualSearch usual_search(bool guided) const override {
    return {
        .algorithm = guided ? "awa" : "ara", .weight = guided ? 1.0 : 2.0, .astar_without_limits = !guided};
  }

  size_t prepare(std::string_view instance, const SpaceOptions& /*options*/,
                 const search::Limits& /*limits*/) const override {
    if (instance.starts_with('@')) Query{instance};
    return 0;
  }

  std::vector<std::string> bound_names() const override { return {"octile"}; }
};

}  // namespace

const Domain& domain() {
  static const Grids instance;
  return instance;
}

}  // namespace coppice::grid
