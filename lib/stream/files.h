// Reading inputs, and writing an output that appears only once it is whole.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::stream {

// A file, or standard input for "-". Waiting for data ends when the run is stopped.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Some bytes, or none at the end.
  size_t read(std::span<char> buffer);
  // Throws as soon as the file proves longer than the limit.
  std::string read_all(size_t limit_bytes);

  bool is_terminal() const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  int descriptor_;
};

// Standard output for "" or "-", a device or pipe written directly, or a file that is written as
// FILE.partial under a lock and renamed by commit().
class OutputFile {
 public:
  // Throws UsageError if the output is one of the inputs.
  OutputFile(const std::string& path, const std::vector<std::string>& inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // The first write replaces what the partial file held, apart from this many bytes.
  void continue_from(uint64_t bytes) { size_ = bytes; }
  // Of the partial file.
  uint64_t size() const { return size_; }
  void cut_to(uint64_t bytes);
  void write(std::string_view bytes);
  void commit();

  // Leaves the partial file behind, for --resume, if there is no commit.
  void keep_partial() { keep_partial_ = true; }

  bool is_terminal() const;
  const std::string& path() const { return path_; }
  const std::string& partial_path() const { return partial_path_; }  // empty if written directly

 private:
  void open_partial();
  void take_over(const std::string& partial);
  bool owns_partial() const;
  void start();
  void check(bool succeeded) const;

  std::string name_;
  std::string path_;
  std::string partial_path_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
  bool started_ = false;
  bool is_pipe_ = false;
  bool keep_partial_ = false;
};

}  // namespace coppice::stream
