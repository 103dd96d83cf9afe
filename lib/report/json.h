#pragma once

#include <string>

#include "stream/records.h"

namespace coppice::report {

// The record's "type", then the fields of formats/coppice.proto, and a newline.
std::string json_line(const pb::Record& record);

}  // namespace coppice::report
