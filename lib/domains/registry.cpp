// The one place that names the domains.
#include "core/errors.h"
#include "domains/cartpole/cartpole.h"
#include "domains/domain.h"
#include "domains/maze/maze.h"
#include "domains/sokoban/sokoban.h"
#include "domains/tsp/tsp.h"

namespace coppice {

const std::vector<const Domain*>& all_domains() {
  static const std::vector<const Domain*> domains{&sokoban::domain(), &cartpole::domain(), &tsp::domain(),
                                                  &maze::domain()};
  return domains;
}

const Domain& find_domain(std::string_view name) {
  for (const Domain* domain : all_domains()) {
    if (domain->name() == name) return *domain;
  }
  throw DataError("this build has no domain named '{}'", name);
}

}  // namespace coppice
