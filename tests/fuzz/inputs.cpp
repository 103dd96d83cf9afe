#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "fuzz/targets.h"
#include "stream/reader.h"

namespace coppice::fuzz {

void require(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(fmt::format("it does not hold that {}", what));
}

std::string file_of(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  require(
      ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the input can be stored");
  return fmt::format("/proc/self/fd/{}", descriptor);
}

std::vector<std::string> fixture_paths() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(COPPICE_FIXTURES)) {
    if (entry.path().extension() == ".pbz") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<pb::Record> fixture_records() {
  std::vector<pb::Record> records;
  stream::Reader reader(fixture_paths());
  while (auto record = reader.next()) records.push_back(*std::move(record));
  return records;
}

}  // namespace coppice::fuzz
