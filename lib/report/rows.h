// One result as a row of `evaluate --each`.
#pragma once

#include "report/table.h"
#include "stream/records.h"

namespace coppice::report {

Row row_of(const pb::Solution& solution, bool with_trace);
Row row_of(const pb::Episode& episode);

}  // namespace coppice::report
