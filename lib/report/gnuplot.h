#pragma once

#include <string>

namespace coppice::report {

// What gnuplot writes for these commands. Throws DataError if it is missing or fails.
std::string run_gnuplot(const std::string& commands);

}  // namespace coppice::report
