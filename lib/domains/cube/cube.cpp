#include "domains/cube/cube.h"

#include "domains/cube/patterns.h"
#include "domains/cube/picture.h"
#include "puzzle/puzzle_domain.h"

namespace coppice::cube {
namespace {

struct Bound {
  int operator()(const Cube& cube, const Pieces& state) const {
    return !is_solvable          ? search::kInfinite
           : patterns != nullptr ? patterns->bound(state)
           : is_none             ? 0
                                 : cube.bound(state);
  }

  bool is_none = false;
  const Patterns* patterns = nullptr;  // or else the cube's own
  bool is_solvable = true;
};

class CubeDomain : public puzzle::PuzzleDomain<Cube, Bound> {
 public:
  std::vector<TextFormat> text_formats() const override { return {{"cube", {".cube"}, split_one_a_line}}; }
  Scene draw(std::string_view instance, std::string_view plan) const override {
    return cube::draw(Cube(instance), plan);
  }

  GuideTuning guide_tuning() const override { return {1, 512, 128, 4, 1024, true}; }
  std::vector<std::string> bound_names() const override { return {"patterns", "manhattan"}; }
  UsualSearch usual_search(bool guided) const override {
    return {guided ? "awa" : "astar", guided ? 3 : 1.3};
  }

  size_t prepare(std::string_view instance, const SpaceOptions& options,
                 const search::Limits& limits) const override {
    return bound_for(Cube(instance), options.bound, limits).patterns == nullptr ? 0 : Patterns::bytes();
  }

 private:
  // The default does without the tables where they would crowd out the search.
  Bound bound_for(const Cube& cube, const std::string& name, const search::Limits& limits) const override {
    if (!is_solvable(cube.start())) return {.is_solvable = false};
    const bool with_tables =
        name.empty() ? limits.has_room_for_shared(Patterns::bytes()) : name == "patterns";
    return {name == "none", with_tables ? &Patterns::get() : nullptr};
  }
};

}  // namespace

const Domain& domain() {
  static const CubeDomain instance;
  return instance;
}

}  // namespace coppice::cube
