#pragma once

#include "stream/reader.h"

namespace coppice::report {

// Writes each record as a line of JSON: its "type", then the fields of formats/coppice.proto.
void dump_json_lines(stream::Reader& reader, stream::OutputFile& output);

}  // namespace coppice::report
