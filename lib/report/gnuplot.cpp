#include "report/gnuplot.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/errors.h"
#include "core/stop.h"
#include "stream/files.h"

namespace coppice::report {
namespace {

// A file in memory, which a child process can open by its path.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { close(descriptor_); }

  std::string path() const { return fmt::format("/dev/fd/{}", descriptor_); }
  std::string read() const { return stream::InputFile(path()).read_all(size_t{1} << 30); }

 private:
  int descriptor_ = memfd_create("chart", 0);
};

}  // namespace

std::string run_gnuplot(const std::string& commands) {
  const Scratch input;
  const Scratch output;
  const Scratch errors;
  stream::OutputFile(input.path(), {}).write(commands);
  const std::string command =
      fmt::format("gnuplot --default-settings {} >{} 2>{}", input.path(), output.path(), errors.path());
  // NOLINTNEXTLINE(bugprone-command-processor): no text of a user's is in the command
  if (std::system(command.c_str()) != 0) {
    throw_if_stopped();
    const std::string message = errors.read();
    throw DataError("plots are drawn by gnuplot 5.4 or later (the package gnuplot-nox), which failed: {}",
                    message.substr(message.size() - std::min<size_t>(message.size(), 120)));
  }
  return output.read();
}

}  // namespace coppice::report
