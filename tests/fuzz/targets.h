// What is fuzzed. A target may refuse its input with DataError or UsageError, and anything else is a finding.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "stream/records.h"

namespace coppice::fuzz {

struct Target {
  std::string name;
  std::function<void(std::string_view)> run;
  std::function<std::vector<std::string>()> seeds;  // each of which it accepts
};

// One for each format of import-instances, and for known optima and the values of options.
std::vector<Target> text_targets();
Target stream_target();
Target checkpoint_target();

inline std::vector<Target> all_targets() {
  std::vector<Target> targets = text_targets();
  targets.insert(targets.end(), {stream_target(), checkpoint_target()});
  return targets;
}

// Throws std::logic_error unless it holds.
void require(bool holds, std::string_view what);

// A path that holds these bytes until the next call.
std::string file_of(std::string_view bytes);

std::vector<std::string> fixture_paths();
std::vector<pb::Record> fixture_records();

}  // namespace coppice::fuzz
