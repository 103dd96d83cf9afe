// The .maze format.
#pragma once

#include "domains/text_format.h"

namespace coppice::maze {

std::vector<Entry> split_mazes(std::string_view file);

// One maze's rows without margins, and with '.' for floor. Throws DataError where spaces leave it in doubt.
std::string plain_rows(std::string_view text);

std::string write_maze(const Listing& listing);

}  // namespace coppice::maze
