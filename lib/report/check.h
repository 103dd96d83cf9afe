// Trusts nothing in a result: replays its plan by the domain's rules and tests its claims against each
// other. Each function throws DataError at the first that fails.
#pragma once

#include <optional>

#include "stream/records.h"

namespace coppice::report {

void check_solution(const pb::Solution& solution, std::optional<double> optimum);
void check_episode(const pb::Episode& episode, std::optional<double> optimum);

}  // namespace coppice::report
