// What every domain must do.
#pragma once

#include "domains/domain.h"

namespace coppice {

// Checks an instance's text, episodes, picture and search, and as many of its states as the domain will list,
// up to `most_states`. Throws DataError at the first fault.
Exploration check_conformance(const Domain& domain, const std::string& instance, size_t most_states,
                              uint64_t seed);

}  // namespace coppice
