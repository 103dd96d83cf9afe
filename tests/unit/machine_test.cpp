// What a job may use, from made-up control groups and Slurm's variables.
#include "core/machine.h"

#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <fstream>

namespace coppice {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

struct Machine {
  Machine() { clear(); }
  ~Machine() { clear(); }

  void clear() const {
    std::filesystem::remove_all(root);
    for (const char* name :
         {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"})
      unsetenv(name);
  }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }

  std::filesystem::path root =
      std::filesystem::temp_directory_path() / ("coppice-machine-" + std::to_string(getpid()));
};

BOOST_FIXTURE_TEST_SUITE(machine_test, Machine)

BOOST_AUTO_TEST_CASE(a_limit_on_a_group_above_counts) {
  const int processors = usable_processors(root);
  write("proc/self/cgroup", "0::/slurm/job_7/step_batch");
  write("sys/fs/cgroup/slurm/job_7/step_batch/cpu.max", "max 100000");
  write("sys/fs/cgroup/slurm/job_7/step_batch/memory.max", "max");
  BOOST_TEST(usable_processors(root) == processors);
  write("sys/fs/cgroup/slurm/job_7/cpu.max", "50000 100000");
  write("sys/fs/cgroup/slurm/job_7/memory.max", "104857600");
  write("sys/fs/cgroup/slurm/job_8/memory.max", "1048576");
  BOOST_TEST(usable_processors(root) == 1);
  BOOST_TEST(usable_memory_bytes(root) == 100 * kMebibyte);
}

BOOST_AUTO_TEST_CASE(the_first_version_has_a_folder_for_each_controller) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n0::/");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "209715200");
  BOOST_TEST(usable_processors(root) == 1);
  BOOST_TEST(usable_memory_bytes(root) == 200 * kMebibyte);
}

BOOST_AUTO_TEST_CASE(slurms_word_counts_where_nothing_enforces_it) {
  setenv("SLURM_MEM_PER_NODE", "0", 1);  // the whole node
  BOOST_TEST(usable_memory_bytes(root) > 600 * kMebibyte);
  setenv("SLURM_CPUS_ON_NODE", "2", 1);
  setenv("SLURM_CPUS_PER_TASK", "1", 1);
  setenv("SLURM_MEM_PER_CPU", "300", 1);
  BOOST_TEST(usable_processors(root) == 1);
  BOOST_TEST(usable_memory_bytes(root) == 600 * kMebibyte);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
