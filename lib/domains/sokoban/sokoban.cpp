#include "domains/sokoban/sokoban.h"

#include "core/errors.h"
#include "core/units.h"
#include "domains/sokoban/board_text.h"
#include "domains/sokoban/collection.h"
#include "domains/sokoban/features.h"
#include "domains/sokoban/generator.h"
#include "domains/sokoban/picture.h"
#include "domains/sokoban/potentials.h"
#include "domains/sokoban/rules.h"
#include "domains/sokoban/slc.h"
#include "domains/sokoban/space.h"
#include "planning/play.h"
#include "search/audit.h"
#include "search/best_first.h"
#include "search/scrambling.h"

namespace coppice::sokoban {
namespace {

Bound bound_named(const std::string& name) {
  return name == "none" ? Bound::kNone : name == "matching" ? Bound::kMatching : Bound::kGroups;
}

class Sokoban : public Domain {
 public:
  std::string name() const override { return "sokoban"; }
  std::string summary() const override { return "solvable levels made by playing backwards"; }

  std::vector<GeneratorOption> generator_options() const override {
    return {
        {"size", "10", "Squares a side, outer wall included: 10, 12x8 (width by height), or a range 8-12"},
        {"boxes", "4", "Boxes: a number, or a range 2-4"}};
  }

  Generator generator(const std::map<std::string, std::string>& options) const override {
    const SizeRange size = parse_size(options.at("size"));
    const Range boxes = parse_range(options.at("boxes"));
    check_request(size.widths.low, size.heights.low, boxes.high);
    check_request(size.widths.high, size.heights.high, boxes.low);
    return [=](Rng& rng) {
      const auto [width, height] = size.draw(rng);
      return generate(width, height, boxes.draw(rng), rng).text();
    };
  }

  std::string canonical(std::string_view text) const override {
    return Level::parse(plain_rows(text)).text();
  }

  std::vector<TextFormat> text_formats() const override {
    return {{"sok", {".xsb", ".sok", ".txt"}, split_collection}, {"slc", {".slc"}, split_slc}};
  }

  std::optional<std::string> write(const Listing& listing) const override { return write_level(listing); }

  Scene draw(std::string_view instance, std::string_view plan) const override {
    return sokoban::draw(Level::parse(instance), plan);
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    return planning::replay<Rules>(instance, plan);
  }

  planning::Shape episode_shape() const override { return Rules::kShape; }
  // An episode that fails spends most of its 200 steps in a deadlock, where there is nothing to learn.
  planning::Tuning tuning() const override {
    return {.reward_scale = 0.1, .entropy = 0.03, .episode_steps = 60, .tree_width = 64, .held_back = 500};
  }
  std::string action_name(int action) const override {
    return std::array{"left", "up", "right", "down"}.at(action);
  }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules>(requests, settings).play();
  }

  std::vector<std::string> bound_names() const override { return {"groups", "matching"}; }
  UsualSearch usual_search(bool guided) const override {
    return guided ? UsualSearch{"rectangle", 1, 1, 50} : UsualSearch{"awa", 5, 2};
  }

  search::Result solve(std::string_view instance, const SpaceOptions& options,
                       const search::Settings& settings, const GuideMaker& make_guide) const override {
    const Stopwatch clock;
    const Successors successors = options.successors == "steps" ? Successors::kSteps : Successors::kPushes;
    Space space(Level::parse(instance), bound_named(options.bound), successors, settings.limits, clock,
                options.learned);
    return search::BestFirst(space, settings, search::guide_for(space, make_guide).get(), clock).run();
  }

  search::LabelledTree label(std::string_view instance, const search::LabelSettings& settings,
                             const GuideMaker& make_guide, Rng& rng) const override {
    const Stopwatch clock;
    Space space(Level::parse(instance), Bound::kGroups, Successors::kPushes, settings.limits, clock);
    return search::label_tree(space, settings, search::guide_for(space, make_guide).get(), clock, rng);
  }

  search::Audit audit(std::string_view instance, const SpaceOptions& options, const GuideMaker& make_guide,
                      size_t most_states) const override {
    const Stopwatch clock;
    const Level level = Level::parse(instance);
    Space plain(level, Bound::kNone, Successors::kSteps, {}, clock);
    Space bounded(level, make_guide ? Bound::kMatching : bound_named(options.bound), Successors::kPushes, {},
                  clock, options.learned);
    bounded.build_all_tables();
    return search::audit_space(plain, bounded, make_guide, most_states);
  }

  BoardFeatures bound_features(std::string_view instance) const override {
    return potential_features(Board(Level::parse(instance)));
  }

  // On states that A* expands, which a higher bound would spare it.
  BoundLesson bound_lesson(std::string_view instance, const search::Limits& limits, Rng& rng) const override {
    constexpr size_t kStates = 32;
    const Stopwatch clock;
    Space space(Level::parse(instance), Bound::kMatching, Successors::kPushes, limits, clock);
    search::BestFirst search(space, {.limits = limits, .keeps_tree = true}, nullptr, clock);
    search.run();
    std::vector<search::NodeId> expanded;
    for (search::NodeId id = 0; id < search.size(); ++id) {
      if (search.standing(id).closed) expanded.push_back(id);
    }
    rng.shuffle(expanded);
    std::vector<std::vector<Cell>> states(std::min(expanded.size(), kStates));
    for (size_t i = 0; i < states.size(); ++i)
      std::ranges::transform(space.pieces(search.node(expanded[i]).state), std::back_inserter(states[i]),
                             cell_of);
    return potential_lesson(space.board(), std::move(states));
  }

  search::Scrambles scramble(std::string_view instance, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    const Stopwatch clock;
    return search::scramble_states(
        Space(Level::parse(instance), Bound::kMatching, Successors::kPushes, {}, clock), settings, rng);
  }

  BoardFeatures features(std::string_view instance) const override {
    return board_features(Board(Level::parse(instance)));
  }
};

}  // namespace

const Domain& domain() {
  static const Sokoban instance;
  return instance;
}

}  // namespace coppice::sokoban
