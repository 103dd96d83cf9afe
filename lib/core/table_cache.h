// Tables that take long to build, kept in the user's cache folder and mapped, so that jobs share one copy.
//
// A file is a table and its checksum, and appears by rename. While one job builds a table the others wait for
// its lock, or without locks build their own. A file that is damaged is built again, and a table that cannot
// be stored is kept in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace coppice {

// Takes the share of the work that is done. Throws Interrupted when the run is stopped.
using ReportProgress = std::function<void(double)>;
using BuildTable = std::function<void(std::span<uint8_t> table, const ReportProgress&)>;

// The table lasts for the rest of the run. Its name must change whenever its contents do.
std::span<const uint8_t> cached_table(const std::string& name, size_t bytes, const BuildTable& build);

}  // namespace coppice
