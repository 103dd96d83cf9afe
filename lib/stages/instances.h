// The stages that start a pipeline.
#pragma once

#include <map>
#include <string>

#include "stream/job.h"

namespace coppice::stages {

struct GenerateOptions {
  std::string domain;
  int count = 100;
  std::map<std::string, std::string> domain_options;  // empty where not given
};

void generate_instances(stream::Job& job, const GenerateOptions& options);

struct ImportOptions {
  std::string format;  // empty: by each file's extension
  std::string goal;    // of tiles
  bool skip_invalid = false;
};

std::vector<std::string> import_formats();
void import_instances(stream::Job& job, const ImportOptions& options);

// Writes instances 0 to count - 1, or the job's shard of them. `fill` is given each with its index set.
void write_instances(stream::Job& job, uint64_t count, size_t batch,
                     const std::function<void(pb::Instance&)>& fill);

}  // namespace coppice::stages
