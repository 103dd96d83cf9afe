// The ways a run can end early. Library code throws these; cli/tool.cpp maps them to exit codes.
#pragma once

#include <fmt/format.h>

#include <exception>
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

// Holds an error back until what was done before it has been passed on.
class HeldError {
 public:
  // Gives whether the work ended without one.
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
    } catch (...) {
      error_ = std::current_exception();
    }
    return !error_;
  }

  void throw_if_any() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
};

}  // namespace coppice
