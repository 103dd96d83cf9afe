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

}  // namespace coppice
