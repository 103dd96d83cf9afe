// audit-heuristic: an estimate against the true costs to go of small instances.
#pragma once

#include "search/settings.h"
#include "stages/model_file.h"

namespace coppice::stages {

struct AuditOptions {
  ModelOptions model;
  std::string bound;
  int most_states = 1'000'000;  // of an instance
};

struct AuditTotals {
  uint64_t instances = 0;
  uint64_t whole_instances = 0;  // whose every state was listed
  search::Audit counts;
};

AuditTotals audit_instances(const stream::JobOptions& job, const AuditOptions& options);

}  // namespace coppice::stages
