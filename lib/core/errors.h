// The ways a run can end early. Library code throws these; cli/tool.cpp maps them to exit codes.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace coppice {

// Bad data, a failed check or failed I/O: exit 1.
struct DataError : std::runtime_error {
  template <class... Args>
  explicit DataError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// A command line that cannot be carried out: exit 2.
struct UsageError : std::runtime_error {
  template <class... Args>
  explicit UsageError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// Stopped with work left, which --resume can finish: exit 75.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Nothing reads our output any more: exit 0.
struct ReaderGone : std::exception {};

}  // namespace coppice
