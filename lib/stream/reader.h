// Reading streams, with every segment checked from its header to its trailer.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "stream/files.h"
#include "stream/frame_reader.h"
#include "stream/records.h"

namespace coppice::stream {

// One file, headers and trailers included.
class FileReader {
 public:
  // With `salvage`, a cut or damaged file ends at its last whole record instead of being an error.
  FileReader(const std::string& path, bool salvage);

  std::optional<pb::Record> next();

  // "FILE, record 12", for messages about the last record.
  std::string place() const;
  const std::string& name() const { return file_.name(); }
  std::optional<uint64_t> frame_boundary() const { return frames_.frame_boundary(); }

 private:
  std::optional<pb::Record> parse_next();
  void check_header(const pb::Header& header) const;
  [[noreturn]] void reject(std::string_view cause) const;

  InputFile file_;
  FrameReader frames_{file_};
  bool salvage_;
  bool ended_ = false;
  bool seen_header_ = false;
  bool in_segment_ = false;
  std::string writer_ = "the stage upstream";
  uint64_t records_ = 0;
  uint64_t segment_records_ = 0;
};

// The data records of several files, in order. No files means standard input.
class Reader {
 public:
  explicit Reader(std::vector<std::string> paths, bool salvage = false);

  std::optional<pb::Record> next();

  // Throws unless the last record read is of one of the wanted kinds.
  void expect(const pb::Record& record, std::initializer_list<Kind> wanted) const;

  // Throws Interrupted if the writer of any segment read so far had stopped with work left.
  void throw_if_interrupted() const;

  std::string place() const { return file_->place(); }
  const std::string& name() const { return file_->name(); }
  const pb::Header& first_header() const { return first_header_; }
  bool in_first_segment() const { return segments_ == 1; }
  size_t files() const { return paths_.size(); }
  // The commands behind the segments read so far, each once.
  const std::vector<pb::Command>& commands() const { return commands_; }

 private:
  void note_commands(const Commands& commands);

  std::vector<std::string> paths_;
  bool salvage_;
  size_t next_path_ = 1;
  std::unique_ptr<FileReader> file_;
  pb::Header first_header_;
  size_t segments_ = 1;
  std::vector<pb::Command> commands_;
  std::unordered_set<std::string> known_commands_;
  bool interrupted_ = false;
};

}  // namespace coppice::stream
