#pragma once

#include "stream/job.h"
#include "stream/map_stage.h"

namespace coppice::stream {

// The records of the job's inputs, which must be all the shards of one run, in their original order.
// Shards in files of their own are read side by side. Those joined by cat are held in memory.
Source merge_shards(Job& job);

}  // namespace coppice::stream
