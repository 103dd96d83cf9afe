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

// `format` is a text format's name, or empty to follow each file's extension.
void import_instances(stream::Job& job, const std::string& format);

}  // namespace coppice::stages
