// One row for each run: its totals, its means with intervals, and its differences from the baseline.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/parallel.h"
#include "report/measures.h"
#include "report/study.h"

namespace coppice::report {

std::vector<Row> summarise(const Study& study, Horizon horizon, uint64_t random_seed, Threads& threads);

}  // namespace coppice::report
