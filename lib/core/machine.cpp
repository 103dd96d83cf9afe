#include "core/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/stop.h"
#include "core/text.h"

namespace coppice {
namespace {

namespace fs = std::filesystem;

// The folders of the process's groups for a controller, and of all the groups above them, in either version.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, names, path;
       std::getline(groups, number, ':') && std::getline(groups, names, ':') && std::getline(groups, path);) {
    if (!names.empty() && !("," + names + ",").contains("," + controller + ",")) continue;
    folders.push_back(root / "sys/fs/cgroup" / names);
    for (const fs::path& part : fs::path(path).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

// Every kind of "no limit" is a word, a negative number, zero or nothing.
double limit_in(std::istream&& text) {
  double value = 0;
  if (text >> value && value > 0) return value;
  return kForever;
}

double limit_in(const char* variable) {
  const char* value = std::getenv(variable);
  return limit_in(std::istringstream(value == nullptr ? "" : value));
}

}  // namespace

int usable_processors(const fs::path& root) {
  std::array<cpu_set_t, 16> allowed{};  // one set holds only 1,024
  sched_getaffinity(0, sizeof allowed, allowed.data());
  // Not every cluster binds a job to its processors.
  double most = std::min({static_cast<double>(CPU_COUNT_S(sizeof allowed, allowed.data())),
                          limit_in("SLURM_CPUS_PER_TASK"), limit_in("SLURM_CPUS_ON_NODE")});
  for (const fs::path& group : control_groups(root, "cpu")) {
    double quota = 0;
    double period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) most = std::min(most, std::ceil(quota / period));
  }
  return std::max(1, static_cast<int>(most));
}

uint64_t usable_memory_bytes(const fs::path& root) {
  constexpr double kMebibyte = 0x1p20;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  double most = std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                          static_cast<double>(address_space.rlim_cur) / 2,  // stacks and arenas take it too
                          limit_in("SLURM_MEM_PER_NODE") * kMebibyte,
                          limit_in("SLURM_MEM_PER_CPU") * limit_in("SLURM_CPUS_ON_NODE") * kMebibyte});
  for (const fs::path& group : control_groups(root, "memory")) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
      most = std::min(most, limit_in(std::ifstream(group / file)));
  }
  return static_cast<uint64_t>(most);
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
