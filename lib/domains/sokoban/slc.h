// Sokoban collections in XML (.slc): a <Level> for each board, named by its Id, with an <L> for each row.
#pragma once

#include <string_view>
#include <vector>

#include "domains/text_format.h"

namespace coppice::sokoban {

std::vector<Entry> split_slc(std::string_view file);

}  // namespace coppice::sokoban
