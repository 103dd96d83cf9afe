// One result as a row of `evaluate --each`.
#pragma once

#include "report/study.h"

namespace coppice::report {

// Of a solution, a labelled tree or an episode.
Row row_of(const pb::Record& record, bool with_trace);
void add_optimum(Row& row, const Result& result);

// The values of these keys of its row; with none, its label. Throws UsageError for an unknown key.
Row group_keys(const pb::Record& record, const std::vector<std::string>& keys);

}  // namespace coppice::report
