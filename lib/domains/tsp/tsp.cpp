#include "domains/tsp/tsp.h"

#include "core/text.h"
#include "core/units.h"
#include "domains/tsp/edge_space.h"
#include "domains/tsp/local_search.h"
#include "domains/tsp/path_space.h"
#include "domains/tsp/penalties.h"
#include "domains/tsp/picture.h"
#include "domains/tsp/rules.h"
#include "domains/tsp/tsplib.h"
#include "planning/play.h"
#include "search/best_first.h"

namespace coppice::tsp {
namespace {

// A space in the user's units, whose search starts with a tour from local search as its incumbent.
template <class Space>
struct Seeded : Space {
  search::Plan<Length> known_plan() const { return tour; }
  double costs_per_unit() const { return ticks_per_unit; }

  search::Plan<Length> tour;
  double ticks_per_unit;
};

bool branches_on_edges(const SpaceOptions& options) {
  return !options.learned && options.bound != "tree" && options.bound != "none";
}

PathSpace path_space(const Distances& distances, const SpaceOptions& options) {
  if (options.learned)
    return {distances, penalties_from(distances, options.learned(city_features(distances)))};
  return {distances, std::vector<Length>(options.bound == "none" ? 0 : distances.cities())};
}

class Tsp : public Domain {
 public:
  std::string name() const override { return "tsp"; }
  std::string summary() const override { return "cities drawn evenly from the unit square"; }

  std::vector<GeneratorOption> generator_options() const override {
    return {{"size", "10", "Cities: a number, or a range 10-20"}};
  }

  Generator generator(const std::map<std::string, std::string>& options) const override {
    const Range size = parse_range(options.at("size"));
    if (size.low < 2 || size.high > kMostCities) throw UsageError("--size runs from 2 to {}", kMostCities);
    return [=](Rng& rng) {
      constexpr size_t kPlaces = 1'000'000;  // six decimals keep the text short
      std::vector<Point> points(size.draw(rng));
      for (Point& point : points) {
        for (double& value : point) value = static_cast<double>(rng.below(kPlaces)) / kPlaces;
      }
      return Problem(Metric::kExact, std::move(points)).text();
    };
  }

  std::string canonical(std::string_view text) const override {
    text = trim(text);
    const bool plain =
        std::ranges::any_of(kMetricNames, [&](std::string_view name) { return text.starts_with(name); });
    return (plain ? Problem::parse(text) : read_tsplib(text)).text();
  }

  std::vector<TextFormat> text_formats() const override { return {{"tsp", {".tsp"}, split_tsplib}}; }
  std::optional<std::string> write(const Listing& listing) const override { return write_tsplib(listing); }

  Scene draw(std::string_view instance, std::string_view plan) const override {
    const Problem problem = Problem::parse(instance);
    return tsp::draw(problem, read_tour(plan, problem.cities()));
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    const Problem problem = Problem::parse(instance);
    const std::vector<City> tour = read_tour(plan, problem.cities());
    const bool whole = std::ssize(tour) == problem.cities();
    Length ticks = whole ? problem.ticks(tour.back(), tour.front()) : 0;
    for (size_t i = 1; i < tour.size(); ++i) ticks += problem.ticks(tour[i - 1], tour[i]);
    const double length = static_cast<double>(ticks) / problem.ticks_per_unit();
    return {
        std::max(static_cast<int>(tour.size()) - 1, 0), problem.cities() - 1, -length, length, whole, whole};
  }

  planning::Shape episode_shape() const override { return Rules::kShape; }
  planning::Tuning tuning() const override {
    return {.reward_scale = 1,
            .gamma = 1,
            .lambda = 0.8,
            .entropy = 0.3,
            .learning_rate = 5e-4,
            .held_back = 1000};
  }
  planning::View view(std::string_view instance) const override { return planning::view_of(Rules(instance)); }
  std::string action_name(int action) const override { return fmt::format("nearest #{}", action + 1); }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules>(requests, settings).play();
  }

  std::vector<std::string> bound_names() const override { return {"held-karp", "tree"}; }

  search::Result solve(std::string_view instance, const SpaceOptions& options,
                       const search::Settings& settings, const GuideMaker& /*make_guide*/) const override {
    const Stopwatch clock;
    const bool on_edges = branches_on_edges(options);
    const Problem problem = Problem::parse(instance);
    const Distances distances(problem);
    const std::vector<City> tour = good_tour(distances, [&] {
      throw_if_stopped();
      return settings.limits.seconds != kForever && clock.seconds() >= 0.5 * settings.limits.seconds;
    });
    const search::Plan<Length> first{distances.around(tour), write_tour(tour)};
    if (on_edges && problem.cities() >= 4) {
      Seeded<EdgeSpace> space{
          {distances, first.cost, settings.limits, clock}, first, problem.ticks_per_unit()};
      return search::BestFirst(space, settings, nullptr, clock).run();
    }
    Seeded<PathSpace> space{path_space(distances, options), first, problem.ticks_per_unit()};
    return search::BestFirst(space, settings, nullptr, clock).run();
  }

  search::Audit audit(std::string_view instance, const SpaceOptions& options,
                      const GuideMaker& /*make_guide*/, size_t most_states) const override {
    if (branches_on_edges(options))
      throw UsageError(
          "held-karp bounds sets of tours, which have no moves to audit; give --bound tree or a --model");
    const Distances distances(Problem::parse(instance));
    return path_space(distances, options).audit(most_states);
  }

  BoardFeatures bound_features(std::string_view instance) const override {
    return city_features(Distances(Problem::parse(instance)));
  }

  BoundLesson bound_lesson(std::string_view instance, const search::Limits& /*limits*/,
                           Rng& rng) const override {
    return penalty_lesson(Distances(Problem::parse(instance)), rng);
  }
};

}  // namespace

const Domain& domain() {
  static const Tsp instance;
  return instance;
}

}  // namespace coppice::tsp
