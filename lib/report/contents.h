// What a stream holds, and which commands made it.
#pragma once

#include <string>

#include "report/table.h"
#include "stream/reader.h"

namespace coppice::report {

// Reads the rest of the stream.
Row describe_contents(stream::Reader& reader);
std::string contents_text(const Row& contents);

// As it would be typed into a shell.
std::string command_line(const pb::Command& command);

}  // namespace coppice::report
