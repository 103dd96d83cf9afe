#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/stop.h"

namespace coppice {

// Shows long work on standard error: a bar on a terminal, or a plain line now and then in a log.
class Progress {
 public:
  Progress(std::string tool, bool quiet);
  // For library code, which knows neither of those. The tool sets them first.
  static void describe_run(std::string tool, bool quiet);
  static Progress of_run();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Whether it is time to show() again.
  bool due() const { return clock_.seconds() >= next_seconds_; }

  // The fraction is of all the work, where that is known.
  void show(std::string_view status, std::optional<double> fraction);

  // A line that stays.
  void log(std::string_view line);

 private:
  void clear_bar();

  std::string tool_;
  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  Stopwatch clock_;
  double next_seconds_;
};

}  // namespace coppice
