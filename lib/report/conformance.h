// check-domain: the conformance test, on a stream of instances.
#pragma once

#include "stream/job.h"

namespace coppice::report {

void check_domains(const stream::JobOptions& job, size_t most_states, stream::OutputFile& output);

}  // namespace coppice::report
