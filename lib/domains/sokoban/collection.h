// Sokoban collections in text (.xsb, .sok, .txt): boards, with titles and notes between them.
#pragma once

#include <string_view>
#include <vector>

#include "domains/domain.h"

namespace coppice::sokoban {

std::vector<NamedInstance> read_collection(std::string_view text);

}  // namespace coppice::sokoban
