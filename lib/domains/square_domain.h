// Search and learning for a domain whose state is one square of a map.
#pragma once

#include "domains/domain.h"
#include "search/audit.h"
#include "search/scrambling.h"

namespace coppice {

// A Space is made from an Instance, and whether it has its bound.
template <class Space, class Instance>
class SquareDomain : public Domain {
 public:
  search::Result solve(std::string_view instance, const SpaceOptions& options,
                       const search::Settings& settings, const GuideMaker& make_guide) const override {
    const Stopwatch clock;
    Space space = space_of(instance, options.bound);
    return search::BestFirst(space, settings, search::guide_for(space, make_guide).get(), clock).run();
  }

  BoardFeatures features(std::string_view instance) const override {
    return space_of(instance, "").features();
  }

  search::LabelledTree label(std::string_view instance, const search::LabelSettings& settings,
                             const GuideMaker& make_guide, Rng& rng) const override {
    const Stopwatch clock;
    Space space = space_of(instance, "");
    return search::label_tree(space, settings, search::guide_for(space, make_guide).get(), clock, rng);
  }

  search::Audit audit(std::string_view instance, const SpaceOptions& options, const GuideMaker& make_guide,
                      size_t most_states) const override {
    Space plain = space_of(instance, "none");
    return search::audit_space(plain, space_of(instance, options.bound), make_guide, most_states);
  }

  search::Scrambles scramble(std::string_view instance, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    return search::scramble_states(space_of(instance, ""), settings, rng);
  }

 private:
  static Space space_of(std::string_view instance, std::string_view bound) {
    return {Instance(instance), bound != "none"};
  }
};

}  // namespace coppice
