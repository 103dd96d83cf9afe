#include "cli/process.h"

#include <malloc.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "core/stop.h"

namespace coppice::cli {
namespace {

// LibTorch takes half a second to start, and a signal may come meanwhile. Its OpenMP reads these variables as
// it starts, and would then bind every thread of ours to the first processor that they list.
void before_libraries(int /*argc*/, char** /*argv*/, char** variables) {
  catch_signals();
  environ = variables;  // which the C library has yet to set
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"})
    unsetenv(name);
}

[[gnu::used, gnu::section(".preinit_array")]] const auto run_first = &before_libraries;

}  // namespace

void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TOP_PAD, 4 << 20);
}

Watchdog::Watchdog(double seconds, std::function<void()> give_up)
    : thread_([seconds, give_up = std::move(give_up)](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any alarm;
        const auto ends_within = [&](double wait) {
          return alarm.wait_for(lock, done, std::chrono::duration<double>(wait),
                                [&] { return done.stop_requested(); });
        };
        while (!was_signalled()) {
          if (ends_within(0.05)) return;
        }
        if (!ends_within(seconds)) give_up();
      }) {}

}  // namespace coppice::cli
