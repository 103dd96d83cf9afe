#include "domains/domain.h"

#include "core/errors.h"

namespace coppice {
namespace {

[[noreturn]] void no_goal(const Domain& domain) {
  throw DataError(
      "wanted an instance with a goal to search for, found {}, which has none; play it with expand-trees",
      domain.name());
}

[[noreturn]] void no_board(const Domain& domain) {
  throw DataError("guides and labelled trees are for boards, and this is {}; train it with train-ppo",
                  domain.name());
}

[[noreturn]] void no_family(const Domain& domain) {
  throw DataError(
      "learned bounds are for sokoban and tsp, and this is {}; without --admissible it can have a guide",
      domain.name());
}

}  // namespace

search::Result Domain::solve(std::string_view /*instance*/, const SpaceOptions& /*options*/,
                             const search::Settings& /*settings*/, const GuideMaker& /*make_guide*/) const {
  no_goal(*this);
}

BoardFeatures Domain::features(std::string_view /*instance*/) const { no_board(*this); }

search::LabelledTree Domain::label(std::string_view /*instance*/, const search::LabelSettings& /*settings*/,
                                   const GuideMaker& /*make_guide*/, Rng& /*rng*/) const {
  no_board(*this);
}

search::Scrambles Domain::scramble(std::string_view /*instance*/,
                                   const search::ScrambleSettings& /*settings*/, Rng& /*rng*/) const {
  no_board(*this);
}

BoardFeatures Domain::bound_features(std::string_view /*instance*/) const { no_family(*this); }

BoundLesson Domain::bound_lesson(std::string_view /*instance*/, const search::Limits& /*limits*/,
                                 Rng& /*rng*/) const {
  no_family(*this);
}

search::Audit Domain::audit(std::string_view /*instance*/, const SpaceOptions& /*options*/,
                            const GuideMaker& /*make_guide*/, size_t /*most_states*/) const {
  if (!has_goal()) no_goal(*this);
  throw DataError("{} does not show its states as pieces; check its bound with check-domain", name());
}

}  // namespace coppice
