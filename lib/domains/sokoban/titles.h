// Which of the lines around a board is its title. Programs and people put it above or below.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace coppice::sokoban {

using Lines = std::span<const std::string_view>;

// `notes` are the lines before each board, and then those after the last. A title may be empty.
std::vector<std::string_view> find_titles(std::span<const Lines> notes);

}  // namespace coppice::sokoban
