#include "core/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/text.h"

namespace coppice {

int usable_processors() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return std::max(1, CPU_COUNT(&allowed));
}

uint64_t usable_memory_bytes() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  // Thread stacks and allocator arenas take address space too.
  uint64_t bytes =
      std::min<uint64_t>(address_space.rlim_cur / 2, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    for (std::filesystem::path group = line.substr(line.find('/'));; group = group.parent_path()) {
      std::ifstream file(unified ? "/sys/fs/cgroup" + group.string() + "/memory.max"
                                 : "/sys/fs/cgroup/memory" + group.string() + "/memory.limit_in_bytes");
      if (uint64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

std::string host_name() {
  utsname names{};
  uname(&names);
  return valid_utf8(names.nodename);
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return valid_utf8(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

}  // namespace coppice
