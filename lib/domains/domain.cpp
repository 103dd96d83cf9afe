#include "domains/domain.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/errors.h"

namespace coppice {
namespace {

[[noreturn]] void no_goal(const Domain& domain) {
  throw DataError(
      "wanted an instance with a goal to search for, found {}, which has none; play it with expand-trees",
      domain.name());
}

[[noreturn]] void no_board(const Domain& domain) {
  throw DataError(
      "guides and labelled trees are for boards, and this is {}; train it with train-ppo, or if it is your "
      "own, give it features(), pieces(), state_of() and goal()",
      domain.name());
}

[[noreturn]] void no_family(const Domain& domain) {
  throw DataError("{} has no family of bounds to learn; without --admissible it can have a guide",
                  domain.name());
}

}  // namespace

void Domain::check_bound(const std::string& bound) const {
  if (bound.empty() || bound == "none" || !has_goal()) return;
  std::vector<std::string> names = bound_names();
  if (std::ranges::contains(names, bound)) return;
  names.emplace_back("none");
  throw UsageError("--bound {0}: {1} takes {2}; for a model, write ./{0}", bound, name(),
                   fmt::join(names, " or "));
}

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
