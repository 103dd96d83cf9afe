// The tool's process: how it starts, and how it is sure to stop.
#pragma once

#include <functional>
#include <thread>

namespace coppice::cli {

// Searches free and take back the same memory for every instance. Returning it to the kernel each time
// would cost more than a small search does.
void keep_freed_memory();

// Some work cannot look for a signal, such as one large LibTorch call, or opening a pipe that has no reader.
// If this object outlives a signal by so many seconds, it calls give_up(), which must end the process.
class Watchdog {
 public:
  Watchdog(double seconds, std::function<void()> give_up);

 private:
  std::jthread thread_;
};

}  // namespace coppice::cli
