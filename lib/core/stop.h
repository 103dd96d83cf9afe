// Stopping the whole run: by a signal, at its time limit, or because another thread has failed.
// Long loops call throw_if_stopped() often enough to end within a fraction of a second.
#pragma once

#include <chrono>
#include <limits>

namespace coppice {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Makes SIGINT, SIGTERM and SIGUSR1 stop the run, and broken pipes and file limits plain errors.
void catch_signals();

bool was_signalled();

// Stops the run this long after the program started.
void set_run_time_limit(double seconds);

// `reason` must outlive the run.
void request_stop(const char* reason);

// Throws Interrupted once the run should stop.
void throw_if_stopped();

// The same without the time limit, which lets finished work wait for a slow reader.
void throw_if_stop_requested();

}  // namespace coppice
