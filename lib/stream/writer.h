#pragma once

#include <zstd.h>

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "stream/files.h"
#include "stream/records.h"

namespace coppice::stream {

struct Encoded {
  std::string bytes;
  std::string reference;  // to the shared text that its instance uses, if any
};
Encoded encode(const pb::Record& record);

// Writes one segment. Frames hold whole records, and none waits more than a moment to be written, so
// the next stage keeps working and a killed run loses little. Only finish() writes a trailer.
class Writer {
 public:
  Writer(OutputFile& file, const pb::Header& header);

  // Continues a segment whose header and first records are already in the file, and perhaps an interim record
  // after them.
  Writer(OutputFile& file, uint64_t records, std::optional<uint64_t> interim_at);

  // Leaves the records in the partial file for --resume.
  ~Writer();

  void write(const pb::Record& record) { write_encoded(encode(record)); }
  void write_encoded(const Encoded& record);
  // The segment already holds this record, and so its shared text.
  void note_written(const std::string& reference) { shared_.insert(reference); }

  // A record for --resume, which the next write takes out of the partial file again. So a finished file is
  // the same however often its run was stopped. A pipe takes it as any other record.
  void write_interim(const pb::Record& record);
  // Writes the trailer, and commits the file unless it is marked interrupted.
  void finish(pb::Trailer trailer);

 private:
  void flush_header();
  void flush();
  void flush_now_and_then(const std::stop_token& stop);

  OutputFile& file_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  uint64_t records_ = 0;
  std::optional<uint64_t> interim_at_;  // in the file
  uint64_t flushed_bytes_ = 0;
  std::string header_;            // until it is written
  std::set<std::string> shared_;  // the references of the texts in this segment
  std::string pending_;
  std::string frame_;
  std::exception_ptr error_;
  std::mutex mutex_;
  std::jthread flusher_;
};

}  // namespace coppice::stream
