#include "stream/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <optional>
#include <system_error>

#include "core/errors.h"
#include "core/machine.h"
#include "core/stop.h"

namespace coppice::stream {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

// Which regular file a path names, if any.
std::optional<std::pair<dev_t, ino_t>> identity(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

void refuse_if_input(const std::string& path, const std::string& name,
                     const std::vector<std::string>& inputs) {
  const auto output = identity(path);
  for (const std::string& input : inputs) {
    if (output && output == identity(input == "-" ? "/dev/stdin" : input)) {
      throw UsageError("{}: the output is also an input; write to another file", name);
    }
  }
}

// A rename onto a link would replace the link, so write beside what it points to.
fs::path follow_links(fs::path path) {
  for (int hops = 0; hops < 40 && fs::is_symlink(path); ++hops)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw DataError("{}: cannot read: {}", name_, last_error());
}

InputFile::~InputFile() { close(descriptor_); }

size_t InputFile::read(std::span<char> buffer) {
  pollfd waiting{descriptor_, POLLIN, 0};
  while (poll(&waiting, 1, 50) <= 0) throw_if_stopped();
  const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
  if (count < 0) throw DataError("{}: cannot read: {}", name_, last_error());
  return count;
}

std::string InputFile::read_all(size_t limit_bytes) {
  const auto check_size = [&](size_t size) {
    if (size > limit_bytes)
      throw DataError("{}: longer than the limit of {} MiB; split it", name_, limit_bytes >> 20);
  };
  struct stat status{};
  fstat(descriptor_, &status);  // a pipe's size is 0
  check_size(status.st_size);
  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 1 << 16> buffer;
  while (const size_t count = read(buffer)) {
    check_size(bytes.size() + count);
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

bool InputFile::is_terminal() const { return isatty(descriptor_) != 0; }

OutputFile::OutputFile(const std::string& path, const std::vector<std::string>& inputs)
    : name_(path), path_(path) {
  if (path.empty() || path == "-") {
    name_ = "standard output";
    refuse_if_input("/dev/stdout", name_, inputs);
    descriptor_ = dup(STDOUT_FILENO);
    check(descriptor_ >= 0);
    return;
  }
  refuse_if_input(path, name_, inputs);
  std::error_code unreadable;  // open() reports it
  const bool names_descriptor =
      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  if (names_descriptor || (fs::exists(path, unreadable) && !fs::is_regular_file(path))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  if (!unreadable) path_ = follow_links(path);
  refuse_if_input(path_ + ".partial", path_ + ".partial", inputs);
  open_partial();
}

void OutputFile::open_partial() {
  const std::string partial = path_ + ".partial";
  for (;;) {
    descriptor_ = open(partial.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    check(descriptor_ >= 0);
    const bool locked = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
    if (!locked && errno == EWOULDBLOCK) {
      close(descriptor_);
      throw DataError("{}: another process is writing it", partial);
    }
    if (!locked) take_over(partial);
    partial_path_ = partial;
    if (owns_partial()) {
      keep_partial_ = lseek(descriptor_, 0, SEEK_END) > 0;
      return;
    }
    close(descriptor_);  // the last writer renamed it between the open and the lock
  }
}

// Without locks, nothing tells a live writer from a dead one, and a requeued job must not wait for a dead
// one. So the name moves to a copy. An earlier writer's bytes then go nowhere, and it finds that out when it
// commits.
void OutputFile::take_over(const std::string& partial) {
  const std::string copy = fmt::format("{}.{}.{}", partial, host_name(), getpid());
  close(descriptor_);
  std::error_code error;
  fs::copy_file(partial, copy, fs::copy_options::overwrite_existing, error);
  descriptor_ = open(copy.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (!error) fs::rename(copy, partial, error);
  if (!error) return;
  unlink(copy.c_str());
  throw DataError("{}: cannot write: {}", name_, error.message());
}

bool OutputFile::owns_partial() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 &&
         (!S_ISREG(status.st_mode) || identity(partial_path_) == std::pair(status.st_dev, status.st_ino));
}

OutputFile::~OutputFile() {
  if (!partial_path_.empty() && !keep_partial_ && owns_partial()) unlink(partial_path_.c_str());
  close(descriptor_);
}

void OutputFile::start() {
  if (std::exchange(started_, true)) return;
  struct stat status{};
  is_pipe_ = fstat(descriptor_, &status) == 0 && S_ISFIFO(status.st_mode);
  if (partial_path_.empty()) return;
  keep_partial_ = size_ > 0;
  cut_to(size_);
}

void OutputFile::cut_to(uint64_t bytes) {
  size_ = bytes;
  check(ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0 || errno == EINVAL);
}

void OutputFile::write(std::string_view bytes) {
  start();
  while (!bytes.empty()) {
    // A pipe that polls as ready takes PIPE_BUF bytes without blocking, so a stalled reader hides no signal.
    pollfd waiting{descriptor_, POLLOUT, 0};
    for (int ready = 0; is_pipe_ && (ready = poll(&waiting, 1, 500)) <= 0;) {
      if (ready == 0) throw_if_stop_requested();
    }
    const ssize_t count = ::write(descriptor_, bytes.data(),
                                  is_pipe_ ? std::min<size_t>(bytes.size(), PIPE_BUF) : bytes.size());
    if (count < 0 && errno == EPIPE) throw ReaderGone();
    check(count >= 0);
    bytes.remove_prefix(count);
    size_ += count;
  }
}

void OutputFile::commit() {
  if (partial_path_.empty()) return;
  start();
  check(fsync(descriptor_) == 0);
  if (!owns_partial())
    throw DataError("{}: it was removed, or another process took it over, while this one wrote it",
                    partial_path_);
  check(rename(partial_path_.c_str(), path_.c_str()) == 0);
  partial_path_.clear();
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

void OutputFile::check(bool succeeded) const {
  if (!succeeded) throw DataError("{}: cannot write: {}", name_, last_error());
}

}  // namespace coppice::stream
