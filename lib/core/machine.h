// What this process may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace coppice {

// The least that the process's affinity and limits, its control groups and its Slurm job allow.
// `root` is the folder that holds proc/ and sys/.
int usable_processors(const std::filesystem::path& root = "/");
uint64_t usable_memory_bytes(const std::filesystem::path& root = "/");

std::string host_name();
std::string processor_name();

}  // namespace coppice
