// filter-stream: part of a stream, or its shards merged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stream/job.h"

namespace coppice::stages {

struct FilterOptions {
  std::optional<uint64_t> first;
  std::optional<uint64_t> skip;
  std::vector<std::string> statuses;
  std::vector<std::string> types;
  std::string exclude;
  std::string checkpoint;  // best, last or an epoch; empty keeps all
  bool merge = false;
  bool salvage = false;
};

void filter_records(stream::Job& job, const FilterOptions& options);

}  // namespace coppice::stages
