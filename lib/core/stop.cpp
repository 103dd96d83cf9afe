#include "core/stop.h"

#include <atomic>
#include <csignal>

#include "core/errors.h"

namespace coppice {
namespace {

const Stopwatch run_clock;
std::atomic<double> run_time_limit = kForever;
std::atomic<const char*> stop_reason = nullptr;
std::atomic<bool> signalled = false;

}  // namespace

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    std::signal(signal, [](int /*signal*/) {
      stop_reason = "stopped by a signal";
      signalled = true;
    });
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool was_signalled() { return signalled; }

void set_run_time_limit(double seconds) { run_time_limit = seconds; }

void request_stop(const char* reason) { stop_reason = reason; }

void throw_if_stop_requested() {
  if (const char* reason = stop_reason) throw Interrupted(reason);
}

void throw_if_stopped() {
  throw_if_stop_requested();
  const double limit = run_time_limit;
  if (limit != kForever && run_clock.seconds() >= limit) throw Interrupted("stopped by --time-limit");
}

}  // namespace coppice
