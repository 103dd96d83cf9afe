// What this process may use.
#pragma once

#include <cstdint>
#include <string>

namespace coppice {

int usable_processors();         // follows the process's affinity
uint64_t usable_memory_bytes();  // follows the limits of the process and of its control groups
std::string host_name();
std::string processor_name();

}  // namespace coppice
