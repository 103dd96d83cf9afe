#include "domains/tiles/tiles.h"

#include "domains/tiles/space.h"
#include "puzzle/puzzle_domain.h"

namespace coppice::tiles {
namespace {

// The default does without the tables where they would crowd out the search, or where there are none.
Bound bound_for(const Tiles& puzzle, const std::string& name, const search::Limits& limits) {
  if (name == "none") return {true};
  if (name == "manhattan") return {};
  const size_t bytes = Patterns::bytes_for(puzzle.frame());
  if (bytes == 0 && !name.empty())
    throw DataError("--bound patterns takes boards of up to 64 cells; use manhattan");
  if (bytes == 0 || !puzzle.is_solvable() || (name.empty() && !limits.has_room_for_shared(bytes))) return {};
  return {false, &Patterns::of(puzzle.frame())};
}

// Gives work(space).
template <class Work>
auto in_space(const Tiles& puzzle, Bound bound, const Work& work) {
  if (puzzle.frame().cells() <= WordStore::kMostCells) {
    const WordStore::Tables tables(puzzle.frame());
    Space<WordStore> space(puzzle, tables, bound, puzzle.start(), puzzle.is_solvable());
    return work(space);
  }
  const RowStore::Tables tables(puzzle.frame());
  Space<RowStore> space(puzzle, tables, bound, puzzle.start(), puzzle.is_solvable());
  return work(space);
}

class TilesDomain : public puzzle::RulesDomain<Tiles> {
 public:
  std::vector<TextFormat> text_formats() const override {
    const auto completer = [](const ImportContext& context) -> Completer {
      return [goal = context.goal](Entry& entry) { complete_line(entry, goal); };
    };
    return {{"tiles", {".tiles"}, split_puzzles, completer}};
  }

  Scene draw(std::string_view instance, std::string_view plan) const override {
    const Tiles puzzle(instance);
    const int cells = puzzle.frame().cells();
    std::vector<std::vector<Piece>> states;
    const auto add = [&](const Places& places, int /*cost*/) {
      std::vector<Piece>& pieces = states.emplace_back(places.begin() + 1, places.end());
      if (!puzzle.is_turned()) return;
      std::ranges::reverse(pieces);
      for (Piece& cell : pieces) cell = cells - 1 - cell;
    };
    add(puzzle.start(), 0);
    puzzle::follow(puzzle, plan, add);
    return draw_pieces(BoardFeatures::plain(puzzle.frame().width, puzzle.frame().height, 1), states);
  }

  std::vector<std::string> bound_names() const override { return {"patterns", "manhattan"}; }

  size_t prepare(std::string_view instance, const SpaceOptions& options,
                 const search::Limits& limits) const override {
    const Bound bound = bound_for(Tiles(instance), options.bound, limits);
    return bound.patterns == nullptr ? 0 : bound.patterns->bytes();
  }

  search::Result solve(std::string_view instance, const SpaceOptions& options,
                       const search::Settings& settings, const GuideMaker& make_guide) const override {
    const Tiles puzzle(instance);
    const Bound bound = bound_for(puzzle, options.bound, settings.limits);
    const Stopwatch clock;
    return in_space(puzzle, bound, [&](auto& space) {
      return search::BestFirst(space, settings, search::guide_for(space, make_guide).get(), clock).run();
    });
  }

  GuideTuning guide_tuning() const override { return {1, 256, 64, 4, 1024, true}; }
  BoardFeatures features(std::string_view instance) const override { return Tiles(instance).features(); }

  search::LabelledTree label(std::string_view instance, const search::LabelSettings& settings,
                             const GuideMaker& make_guide, Rng& rng) const override {
    const Tiles puzzle(instance);
    const Bound bound = bound_for(puzzle, "", settings.limits);
    const Stopwatch clock;
    return in_space(puzzle, bound, [&](auto& space) {
      return search::label_tree(space, settings, search::guide_for(space, make_guide).get(), clock, rng);
    });
  }

  search::Audit audit(std::string_view instance, const SpaceOptions& options, const GuideMaker& make_guide,
                      size_t most_states) const override {
    const Tiles puzzle(instance);
    return in_space(puzzle, bound_for(puzzle, options.bound, {}), [&](auto& space) {
      // It prunes by no bound, so it can give its own moves.
      return search::audit_space(space, space, make_guide, most_states);
    });
  }

  search::Scrambles scramble(std::string_view instance, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    return in_space(Tiles(instance), {},
                    [&](auto& space) { return search::scramble_states(space, settings, rng); });
  }
};

}  // namespace

const Domain& domain() {
  static const TilesDomain instance;
  return instance;
}

}  // namespace coppice::tiles
