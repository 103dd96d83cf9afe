#include "core/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace coppice {
namespace {

constexpr double kSecondsBetweenLines = 30;
constexpr double kSecondsBetweenBars = 0.2;
constexpr int kBarWidth = 20;

std::string run_tool = "coppice";
bool run_is_quiet = true;

}  // namespace

void Progress::describe_run(std::string tool, bool quiet) {
  run_tool = std::move(tool);
  run_is_quiet = quiet;
}

Progress Progress::of_run() { return {run_tool, run_is_quiet}; }

Progress::Progress(std::string tool, bool quiet)
    : tool_(std::move(tool)),
      quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0),
      next_seconds_(terminal_ ? 1 : kSecondsBetweenLines) {
  if (quiet) next_seconds_ = kForever;
}

Progress::~Progress() { clear_bar(); }

void Progress::show(std::string_view status, std::optional<double> fraction) {
  const double seconds = clock_.seconds();
  next_seconds_ = seconds + (terminal_ ? kSecondsBetweenBars : kSecondsBetweenLines);
  const std::string percent = fraction ? fmt::format("{:.0f}%, ", 100 * std::min(*fraction, 1.0)) : "";
  const std::string text = fmt::format("{}{}, {:.0f} s", percent, status, seconds);
  if (!terminal_) return log(text);

  std::string bar(kBarWidth, ' ');
  if (fraction) {
    std::fill_n(bar.begin(), static_cast<int>(std::min(*fraction, 1.0) * kBarWidth), '=');
  } else {
    bar.replace(static_cast<size_t>(seconds / kSecondsBetweenBars) % (kBarWidth - 2), 3, "<=>");
  }
  std::cerr << fmt::format("\r\033[K{} [{}] {}", tool_, bar, text);
  bar_shown_ = true;
}

void Progress::log(std::string_view line) {
  if (quiet_) return;
  clear_bar();
  std::cerr << fmt::format("{}: {}\n", tool_, line);
}

void Progress::clear_bar() {
  if (bar_shown_) std::cerr << "\r\033[K";
  bar_shown_ = false;
}

}  // namespace coppice
