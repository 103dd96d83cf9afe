// Sokoban collections in text (.xsb, .sok, .txt): boards, with titles and notes between them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domains/text_format.h"

namespace coppice::sokoban {

std::vector<Entry> split_collection(std::string_view file);

// A board, its "Title:" and any plan, as Sokoban programs save them.
std::string write_level(const Listing& listing);

}  // namespace coppice::sokoban
