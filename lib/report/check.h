// Trusts nothing in a result: replays its plan by the domain's rules and tests its claims against each
// other. Each function throws DataError at the first that fails.
#pragma once

#include "report/study.h"
#include "stream/records.h"

namespace coppice::report {

void check_solution(const pb::Solution& solution);
// Returns the plan's cost.
double check_episode(const pb::Episode& episode);
// A cost that is the given optimum but for rounding becomes the result's optimum.
void check_optimum(Result& result);

}  // namespace coppice::report
