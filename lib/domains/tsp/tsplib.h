// TSPLIB's text format (Reinelt, 1991), for symmetric problems.
#pragma once

#include "domains/text_format.h"
#include "domains/tsp/problem.h"

namespace coppice::tsp {

// A file may hold several problems, one after another.
std::vector<Entry> split_tsplib(std::string_view file);

// Throws DataError if the problem is malformed.
Problem read_tsplib(std::string_view text);

// A whole tour is written as a TOUR_SECTION.
std::string write_tsplib(const Listing& listing);

}  // namespace coppice::tsp
