// A stage that turns each input record into output records, with sharding, threads, order, resuming
// and progress. A tool supplies only the source and the work.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "stream/job.h"

namespace coppice::stream {

struct Source {
  // Each record with its position set. Nothing at the end.
  std::function<std::optional<pb::Record>()> next;
  Shard shard;  // of the whole, which the output's header records
  std::optional<uint64_t> count;
  // The records are empty and the work makes them from their positions, so resuming compares only those.
  bool positions_only = false;
};

struct Mapping {
  // Gives outputs_per_input records for each input, in order. Runs on many threads at once.
  std::function<std::vector<pb::Record>(std::span<pb::Record>)> work;
  size_t batch = 1;
  size_t outputs_per_input = 1;
};

// The reader's records that fall in the job's shard and that `accept` returns true for. It may throw.
Source shard_of(Reader& reader, Job& job, std::function<bool(const pb::Record&)> accept);

// Begins the job's segment and writes all of its records. Call it within Job::complete().
void map_records(Job& job, const Source& source, const Mapping& mapping);

// The mapping that changes nothing.
Mapping copy_records();

}  // namespace coppice::stream
