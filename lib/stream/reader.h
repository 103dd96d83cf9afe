// Reading streams, with every segment checked from its header to its trailer.
#pragma once

#include <deque>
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

// A data record that is still bytes, so that any thread can parse it.
struct RawRecord {
  std::string bytes;
  std::shared_ptr<const std::string> file;
  uint64_t number;

  std::string place() const;
  // Throws unless it is a record of one of the wanted kinds. With none, any data record will do.
  pb::Record parse(std::initializer_list<Kind> wanted) const;
};

// One file, headers and trailers included.
class FileReader {
 public:
  // With `salvage`, a cut or damaged file ends at its last whole record instead of being an error.
  FileReader(const std::string& path, bool salvage);

  // Given `raw`, a data record goes there unparsed, and an empty record is returned in its place.
  std::optional<pb::Record> next(RawRecord* raw = nullptr);

  // "FILE, record 12", for messages about the last record.
  std::string place() const;
  const std::string& name() const { return file_.name(); }
  std::optional<uint64_t> frame_boundary() const { return frames_.frame_boundary(); }

 private:
  std::optional<pb::Record> parse_next(RawRecord* raw);
  void check_header(const pb::Header& header) const;
  [[noreturn]] void reject(std::string_view cause) const;

  InputFile file_;
  std::shared_ptr<const std::string> shared_name_ = std::make_shared<std::string>(file_.name());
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

  std::optional<pb::Record> next() { return next_data(nullptr); }
  std::optional<RawRecord> next_raw();
  // Whether the next record may have to be waited for.
  bool at_frame_end() const { return file_->frame_boundary().has_value(); }

  // Throws unless the last record read is of one of the wanted kinds.
  void expect(const pb::Record& record, std::initializer_list<Kind> wanted) const;

  // Throws Interrupted if the writer of any segment read so far had stopped with work left.
  void throw_if_interrupted() const;

  std::string place() const { return file_->place(); }
  const std::string& name() const { return file_->name(); }
  // Of the segments read so far. Only the first keeps its commands.
  const std::deque<pb::Header>& headers() const { return headers_; }
  const pb::Header& first_header() const { return headers_[0]; }
  bool in_first_segment() const { return headers_.size() == 1; }
  bool interrupted() const { return interrupted_; }
  size_t files() const { return paths_.size(); }
  // The commands behind the segments read so far, each once.
  const std::vector<pb::Command>& commands() const { return commands_; }

 private:
  std::optional<pb::Record> next_data(RawRecord* raw);
  void note_commands(const Commands& commands);

  std::vector<std::string> paths_;
  bool salvage_;
  size_t next_path_ = 1;
  std::unique_ptr<FileReader> file_;
  std::deque<pb::Header> headers_;
  std::vector<pb::Command> commands_;
  std::unordered_set<std::string> known_commands_;
  bool interrupted_ = false;
};

}  // namespace coppice::stream
