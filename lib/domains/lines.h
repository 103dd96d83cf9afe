// The text format of one instance a line. A # starts a comment, and one that follows an instance names it.
#pragma once

#include <optional>

#include "domains/text_format.h"

namespace coppice {

std::vector<Entry> split_one_a_line(std::string_view file);
// For instances that may hold a #. It then starts a comment only as a word of its own, with more after it.
std::vector<Entry> split_sparing_hashes(std::string_view file);
// Nothing for a text of several lines.
std::optional<std::string> write_one_a_line(const Listing& listing);

// The whole numbers in a text, which blanks, commas or semicolons separate and brackets may surround.
// Throws DataError at any other word.
std::vector<int> whole_numbers(std::string_view text);

}  // namespace coppice
