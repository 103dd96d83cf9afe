// All that the tools know of a domain. Each call covers a whole instance or batch, so the hot loops
// behind it are compiled for that domain. Instances are passed as their canonical text.
//
// A domain overrides what its rules allow. The other calls throw a DataError that says so.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/features.h"
#include "core/random.h"
#include "domains/scene.h"
#include "domains/text_format.h"
#include "planning/episode.h"
#include "search/labelled_tree.h"
#include "search/settings.h"

namespace coppice {

struct GeneratorOption {
  std::string name;  // without dashes
  std::string default_value;
  std::string help;
};

// Makes one instance's text. Called on many threads at once.
using Generator = std::function<std::string(Rng&)>;

// How a domain should search. An empty name means the domain's best.
struct SpaceOptions {
  std::string bound;
  std::string successors;
  BoundChooser learned;  // in place of a name
};

// What solve-awa does unless it is told.
struct UsualSearch {
  std::string algorithm;
  double weight;
  double first_weight = weight;  // when it stops at its first plan
  int aspect = 1;                // of rectangle search
  // Where A* is sure to end soon, it takes the algorithm's place in a search that nothing may cut short.
  bool astar_without_limits = false;
};

// The defaults of the incremental network that depend on the domain. Options replace them.
struct GuideTuning {
  int blocks = 3;
  int embedding = 64;
  int tail = 32;
  // For the methods that scramble: the instances in an update, and the states from each.
  int scrambled_instances = 32;
  int scrambled_states = 64;
  // Where all instances have one board and one goal, scrambles are never the same twice, so nothing is
  // overfitted: there is no weight decay, and no validation to choose a checkpoint by.
  bool has_one_board = false;
};

// What brute force found of an instance.
struct Exploration {
  size_t states = 0;
  bool is_whole = false;  // those are all that can be reached
  std::optional<double> optimum;
};

class Domain {
 public:
  virtual ~Domain() = default;

  virtual std::string name() const = 0;
  virtual std::string summary() const = 0;

  virtual std::vector<GeneratorOption> generator_options() const = 0;
  // Takes a value for every option. Throws UsageError for a request that cannot be met.
  virtual Generator generator(const std::map<std::string, std::string>& options) const = 0;

  // The one text of an instance, from any spelling of it. Throws DataError if it is malformed.
  virtual std::string canonical(std::string_view text) const = 0;
  virtual std::vector<TextFormat> text_formats() const { return {}; }
  // In the first of those formats. A domain that has none is written as JSON lines.
  virtual std::optional<std::string> write(const Listing& /*listing*/) const { return std::nullopt; }
  // The plan must keep to the rules.
  virtual Scene draw(std::string_view instance, std::string_view plan) const = 0;

  // Throws DataError if the plan breaks the rules.
  virtual planning::Replay replay(std::string_view instance, std::string_view plan) const = 0;

  // Planning in episodes.
  virtual planning::Shape episode_shape() const = 0;
  virtual planning::Tuning tuning() const { return {}; }
  // Throws DataError if a network cannot see the instance.
  virtual planning::View view(std::string_view /*instance*/) const { return {}; }
  virtual std::string action_name(int action) const = 0;
  virtual std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                              const planning::PlaySettings& settings) const = 0;

  // Search for a goal. Without a guide maker, the bound orders the search.
  virtual bool has_goal() const { return true; }
  // Besides "none". The first is the default.
  virtual std::vector<std::string> bound_names() const { return {}; }
  // Throws UsageError unless the name is empty, or is one of those.
  void check_bound(const std::string& bound) const;
  virtual UsualSearch usual_search(bool guided) const { return {"awa", guided ? 1.0 : 2.0}; }
  // Builds or loads what many instances share, so that it is charged to none of them. Gives the memory that
  // takes.
  virtual size_t prepare(std::string_view /*instance*/, const SpaceOptions& /*options*/,
                         const search::Limits& /*limits*/) const {
    return 0;
  }
  virtual search::Result solve(std::string_view instance, const SpaceOptions& options,
                               const search::Settings& settings, const GuideMaker& make_guide) const;

  // Learning a guide, for domains with a board.
  virtual GuideTuning guide_tuning() const { return {}; }
  virtual BoardFeatures features(std::string_view instance) const;
  virtual search::LabelledTree label(std::string_view instance, const search::LabelSettings& settings,
                                     const GuideMaker& make_guide, Rng& rng) const;
  virtual search::Scrambles scramble(std::string_view instance, const search::ScrambleSettings& settings,
                                     Rng& rng) const;

  // Learning a bound, for domains that have a family of them. The limits are for finding states to learn on.
  virtual BoardFeatures bound_features(std::string_view instance) const;
  virtual BoundLesson bound_lesson(std::string_view instance, const search::Limits& limits, Rng& rng) const;

  // Of the guide if there is one, and otherwise of the bound.
  virtual search::Audit audit(std::string_view instance, const SpaceOptions& options,
                              const GuideMaker& make_guide, size_t most_states) const;

  // For the conformance test: checks the rules on up to so many states, and throws DataError at a fault.
  virtual Exploration explore(std::string_view /*instance*/, size_t /*most_states*/) const { return {}; }
};

const std::vector<const Domain*>& all_domains();

// Throws DataError for a name that this build does not have.
const Domain& find_domain(std::string_view name);

void register_domain(const Domain& domain);

// A global of this type adds a domain to every tool that it is linked into.
template <class D>
struct Registration {
  Registration() { register_domain(domain); }
  D domain{};
};

}  // namespace coppice
