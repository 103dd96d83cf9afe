#include "domains/maze/maze.h"

#include "domains/maze/generator.h"
#include "domains/maze/maze_file.h"
#include "domains/maze/picture.h"
#include "domains/maze/space.h"
#include "domains/square_domain.h"
#include "planning/play.h"

namespace coppice::maze {
namespace {

class Maze : public SquareDomain<Space, Grid> {
 public:
  std::string name() const override { return "maze"; }
  std::string summary() const override { return "from corner to corner, with loops and teleports"; }

  std::vector<GeneratorOption> generator_options() const override {
    return {
        {"size", "15", "Squares a side, outer wall included: 15, 21x11 (width by height), or a range 9-15"},
        {"loops", "0.2", "Share of the inner walls taken out, from 0 to 1"},
        {"teleports", "auto",
         "Pairs of teleports: a number, a range 0-4, or auto: 4, and fewer below 15x15"}};
  }

  Generator generator(const std::map<std::string, std::string>& options) const override {
    const SizeRange size = parse_size(options.at("size"));
    const double loops = parse_number(options.at("loops"));
    if (loops > 1) throw UsageError("--loops is a share of the inner walls, from 0 to 1");
    const bool automatic = options.at("teleports") == "auto";
    const Range teleports = automatic ? Range() : parse_range(options.at("teleports"));
    check_request(size.widths.low, size.heights.low, teleports.high);
    check_request(size.widths.high, size.heights.high, teleports.high);
    return [=](Rng& rng) {
      const auto [width, height] = size.draw(rng);
      const int usual = std::min(4, (width - 2) * (height - 2) / 40);
      return generate(width, height, loops, automatic ? usual : teleports.draw(rng), rng);
    };
  }

  std::string canonical(std::string_view text) const override { return Grid(plain_rows(text)).text(); }
  std::vector<TextFormat> text_formats() const override { return {{"maze", {".maze"}, split_mazes}}; }
  std::optional<std::string> write(const Listing& listing) const override { return write_maze(listing); }

  Scene draw(std::string_view instance, std::string_view plan) const override {
    return maze::draw(Rules(instance), plan);
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    return planning::replay<Rules>(instance, plan);
  }

  planning::Shape episode_shape() const override { return Rules::kShape; }
  planning::Tuning tuning() const override {
    return {.reward_scale = 0.1, .episode_steps = 1000, .held_back = 300};
  }
  std::string action_name(int action) const override {
    return fmt::format("{}{}", std::array{"up", "down", "left", "right"}[action % kDirections],
                       action < kDirections ? "" : ", teleport");
  }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules>(requests, settings).play();
  }

  UsualSearch usual_search(bool guided) const override {
    return {.algorithm = "awa", .weight = guided ? 1.0 : 2.0, .astar_without_limits = !guided};
  }

  std::vector<std::string> bound_names() const override { return {"manhattan"}; }
};

}  // namespace

const Domain& domain() {
  static const Maze instance;
  return instance;
}

}  // namespace coppice::maze
