// Any stream in a form for people or other programs.
#pragma once

#include <optional>
#include <string>

#include "stream/job.h"

namespace coppice::report {

struct DumpOptions {
  std::string format;  // empty: jsonl, or text for a summary
  bool summary = false;
  std::optional<int> step;  // of an episode, from 1
};

void dump(const stream::JobOptions& job, const DumpOptions& options, stream::OutputFile& output);

}  // namespace coppice::report
