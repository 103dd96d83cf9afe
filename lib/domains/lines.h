// The text format of one instance a line. A # starts a comment, and one that follows an instance names it.
#pragma once

#include <optional>

#include "domains/text_format.h"

namespace coppice {

std::vector<Entry> split_one_a_line(std::string_view file);
// Nothing if the instance's text does not fit the format.
std::optional<std::string> write_one_a_line(const Listing& listing);

// The whole numbers in a text, which blanks, commas or semicolons separate and brackets may surround.
// Throws DataError at any other word.
std::vector<int> whole_numbers(std::string_view text);

}  // namespace coppice
