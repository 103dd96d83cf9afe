#include "core/table_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "core/machine.h"
#include "core/pages.h"
#include "core/progress.h"
#include "core/text.h"

namespace coppice {
namespace {

namespace fs = std::filesystem;

struct Descriptor {
  explicit Descriptor(const fs::path& path, int flags)
      : number(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number); }
  int number;
};

fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair("COPPICE_CACHE", ""),
                                        {"XDG_CACHE_HOME", "coppice/tables"},
                                        {"HOME", ".cache/coppice/tables"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != 0)
      return fs::path(value) / below;
  }
  return "/dev/null";  // in which nothing can be stored
}

uint64_t checksum(const fs::path& path, const uint8_t* table, size_t bytes) {
  return hash_bytes({reinterpret_cast<const char*>(table), bytes}, hash_bytes(path.filename().string()));
}

// Null unless the file is whole.
const uint8_t* map_file(const fs::path& path, size_t bytes) {
  const Descriptor file(path, O_RDONLY);
  const size_t size = bytes + sizeof(uint64_t);
  if (lseek(file.number, 0, SEEK_END) != static_cast<off_t>(size)) return nullptr;
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED | MAP_POPULATE, file.number, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto* table = static_cast<const uint8_t*>(mapped);
  const uint64_t sum = checksum(path, table, bytes);
  if (std::memcmp(table + bytes, &sum, sizeof sum) == 0) return table;
  munmap(mapped, size);
  return nullptr;
}

void store(const fs::path& path, const uint8_t* table, size_t bytes) {
  const fs::path own = fmt::format("{}.{}.{}", path.string(), host_name(), getpid());
  const uint64_t sum = checksum(path, table, bytes);
  std::ofstream file(own, std::ios::binary);
  file.write(reinterpret_cast<const char*>(table), static_cast<std::streamsize>(bytes));
  file.write(reinterpret_cast<const char*>(&sum), sizeof sum).flush();
  std::error_code ignored;
  if (file) fs::rename(own, path, ignored);
  fs::remove(own, ignored);
}

struct Table {
  const uint8_t* values;
  Pages unstored;
};

Table find_or_build(const std::string& name, size_t bytes, const BuildTable& build) {
  const fs::path path = cache_folder() / name;
  if (const uint8_t* table = map_file(path, bytes)) return {table};

  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  Progress progress = Progress::of_run();
  const Descriptor lock(path.string() + ".lock", O_RDWR | O_CREAT);
  while (flock(lock.number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw_if_stopped();
    if (progress.due()) progress.show(fmt::format("waiting while another job builds {}", name), std::nullopt);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  if (const uint8_t* table = map_file(path, bytes)) return {table};

  Pages built(bytes);
  build({built.as<uint8_t>(), bytes}, [&](double share) {
    throw_if_stopped();
    if (progress.due()) progress.show(fmt::format("building {}", name), share);
  });
  store(path, built.as<uint8_t>(), bytes);
  if (const uint8_t* table = map_file(path, bytes)) return {table};
  progress.log(fmt::format("cannot store {}, so each run will build it; COPPICE_CACHE names another folder",
                           path.string()));
  const uint8_t* values = built.as<uint8_t>();
  return {values, std::move(built)};
}

}  // namespace

std::span<const uint8_t> cached_table(const std::string& name, size_t bytes, const BuildTable& build) {
  static std::mutex mutex;
  static std::map<std::string, Table> tables;
  const std::scoped_lock lock(mutex);
  auto found = tables.find(name);
  if (found == tables.end()) found = tables.emplace(name, find_or_build(name, bytes, build)).first;
  return {found->second.values, bytes};
}

}  // namespace coppice
