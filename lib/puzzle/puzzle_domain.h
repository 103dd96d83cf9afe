// A Domain from a Puzzle. Include this in the one source file that registers it:
//
//   const coppice::Registration<coppice::puzzle::PuzzleDomain<MyPuzzle>> registration;
#pragma once

#include "domains/lines.h"
#include "domains/pieces_picture.h"
#include "planning/play.h"
#include "puzzle/check.h"
#include "puzzle/rules.h"
#include "puzzle/space.h"
#include "search/audit.h"
#include "search/scrambling.h"

namespace coppice::puzzle {

// All but search and the picture.
template <Rulebook P>
class RulesDomain : public Domain {
 public:
  std::string name() const override { return std::string(P::kName); }
  std::string summary() const override { return std::string(P::kSummary); }
  std::vector<GeneratorOption> generator_options() const override { return P::generator_options(); }
  Generator generator(const std::map<std::string, std::string>& options) const override {
    return P::generator(options);
  }

  std::string canonical(std::string_view text) const override { return P(text).text(); }
  std::vector<TextFormat> text_formats() const override {
    return {{name(), {"." + name()}, split_sparing_hashes}};
  }
  std::optional<std::string> write(const Listing& listing) const override {
    return write_one_a_line(listing);
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    return Rules<P>(instance).replay(plan);
  }
  planning::Shape episode_shape() const override { return Rules<P>::kShape; }
  std::string action_name(int action) const override { return P::action_name(action); }

  planning::Tuning tuning() const override {
    if constexpr (requires { P::kTuning; }) return P::kTuning;
    return {.reward_scale = 0.1, .episode_steps = 60, .held_back = 300};
  }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules<P>>(requests, settings).play();
  }
};

template <Puzzle P, class Bound = OwnBound>
class PuzzleDomain : public RulesDomain<P> {
 public:
  // Without a board, one piece steps along a line.
  Scene draw(std::string_view instance, std::string_view plan) const override {
    const P puzzle(instance);
    std::vector<std::vector<Piece>> states;
    const auto add = [&](const P::State& state, int /*cost*/) {
      if constexpr (Learnable<P>) {
        states.push_back(puzzle.pieces(state));
      } else {
        states.push_back({static_cast<Piece>(states.size())});
      }
    };
    add(puzzle.start(), 0);
    follow(puzzle, plan, add);
    if constexpr (Learnable<P>) return draw_pieces(puzzle.features(), states);
    return draw_pieces(BoardFeatures::plain(static_cast<int>(states.size()), 1, 1), states);
  }

  search::Result solve(std::string_view instance, const SpaceOptions& options,
                       const search::Settings& settings, const GuideMaker& make_guide) const override {
    const P puzzle(instance);
    Space<P, Bound> space(puzzle, puzzle.start(), bound_for(puzzle, options.bound, settings.limits));
    const Stopwatch clock;
    return search::BestFirst(space, settings, make_guide ? make_guide(features(instance)).get() : nullptr,
                             clock)
        .run();
  }

  BoardFeatures features(std::string_view instance) const override {
    if constexpr (Learnable<P>) return P(instance).features();
    return Domain::features(instance);
  }

  search::LabelledTree label(std::string_view instance, const search::LabelSettings& settings,
                             const GuideMaker& make_guide, Rng& rng) const override {
    if constexpr (Learnable<P>) {
      const P puzzle(instance);
      Space<P, Bound> space(puzzle, puzzle.start(), bound_for(puzzle, "", settings.limits));
      const Stopwatch clock;
      return search::label_tree(space, settings, search::guide_for(space, make_guide).get(), clock, rng);
    }
    return Domain::label(instance, settings, make_guide, rng);
  }

  search::Audit audit(std::string_view instance, const SpaceOptions& options, const GuideMaker& make_guide,
                      size_t most_states) const override {
    if constexpr (Learnable<P>) {
      const P puzzle(instance);
      Space<P, Bound> plain(puzzle, puzzle.start(), bound_for(puzzle, "none", {}));
      return search::audit_space(plain, {puzzle, puzzle.start(), bound_for(puzzle, options.bound, {})},
                                 make_guide, most_states);
    }
    return Domain::audit(instance, options, make_guide, most_states);
  }

  search::Scrambles scramble(std::string_view instance, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    if constexpr (Learnable<P>) {
      const P puzzle(instance);
      return search::scramble_states(Space<P>(puzzle, puzzle.start(), {}), settings, rng);
    }
    return Domain::scramble(instance, settings, rng);
  }

  Exploration explore(std::string_view instance, size_t most_states) const override {
    const P puzzle(instance);
    return Checker<P>(puzzle, most_states).run();
  }

 private:
  virtual Bound bound_for(const P& /*puzzle*/, const std::string& name,
                          const search::Limits& /*limits*/) const {
    return {name == "none"};
  }
};

}  // namespace coppice::puzzle
