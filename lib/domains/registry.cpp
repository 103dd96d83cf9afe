// The domains that every build has.
#include "core/errors.h"
#include "domains/cartpole/cartpole.h"
#include "domains/cube/cube.h"
#include "domains/domain.h"
#include "domains/grid/grid.h"
#include "domains/maze/maze.h"
#include "domains/sokoban/sokoban.h"
#include "domains/tiles/tiles.h"
#include "domains/tsp/tsp.h"

namespace coppice {

namespace {

std::vector<const Domain*>& domains() {
  static std::vector<const Domain*> all{&sokoban::domain(), &cartpole::domain(), &tsp::domain(),
                                        &maze::domain(),    &tiles::domain(),    &grid::domain(),
                                        &cube::domain()};
  return all;
}

}  // namespace

const std::vector<const Domain*>& all_domains() { return domains(); }

// It replaces any of the same name, which a later release might gain.
void register_domain(const Domain& domain) {
  std::erase_if(domains(), [&](const Domain* known) { return known->name() == domain.name(); });
  domains().push_back(&domain);
}

const Domain& find_domain(std::string_view name) {
  for (const Domain* domain : all_domains()) {
    if (domain->name() == name) return *domain;
  }
  throw DataError("this build has no domain named '{}'; use the tools that were built with it", name);
}

}  // namespace coppice
