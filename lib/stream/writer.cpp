#include "stream/writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "core/errors.h"
#include "core/shared_text.h"
#include "stream/record_limits.h"

namespace coppice::stream {
namespace {

constexpr uint64_t kLargestFrameBytes = 1 << 20;
constexpr auto kLongestWait = std::chrono::milliseconds(100);

// A record with its length in front, as it stands inside a frame.
void append_delimited(std::string& to, std::string_view record) {
  std::array<uint8_t, 5> length{};
  to.append(length.data(),
            google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(record.size(), length.data()))
      .append(record);
}

std::string delimited(const pb::Record& record) {
  std::string bytes;
  append_delimited(bytes, encode(record).bytes);
  return bytes;
}

}  // namespace

Encoded encode(const pb::Record& record) {
  if (record.ByteSizeLong() > kMaxRecordBytes)
    throw DataError("a record would be longer than the limit of 1 GiB");
  Encoded encoded{record.SerializeAsString(), reference_of(record)};
  if (has_too_many_parts(encoded.bytes))
    throw DataError("a record would have more parts than the limit of {}", kMaxRecordParts);
  return encoded;
}

Writer::Writer(OutputFile& file, uint64_t records, std::optional<uint64_t> interim_at)
    : file_(file), records_(records), interim_at_(interim_at) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
  flusher_ = std::jthread([this](const std::stop_token& stop) { flush_now_and_then(stop); });
}

Writer::Writer(OutputFile& file, const pb::Header& header) : Writer(file, 0, std::nullopt) {
  pb::Record record;
  *record.mutable_header() = header;
  const std::scoped_lock lock(mutex_);
  header_ = delimited(record);
  // A run that fails before its first record leaves an earlier partial file as it was.
  if (file_.partial_path().empty()) flush_header();
}

Writer::~Writer() {
  const std::scoped_lock lock(mutex_);
  try {
    flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run's own error is the one to report
  }
}

void Writer::write_encoded(const Encoded& record) {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  flush_header();
  if (record.reference.empty() || !shared_.insert(record.reference).second) {
    append_delimited(pending_, record.bytes);
  } else {
    pb::Record text;
    text.set_shared(shared_text(record.reference));
    append_delimited(pending_,
                     text.SerializeAsString() + record.bytes);  // protobuf reads that as one message
  }
  ++records_;
  // Frames grow with the stream, so that a cut loses only a small share of a short one.
  if (pending_.size() >= std::min(flushed_bytes_ / 4, kLargestFrameBytes)) flush();
}

void Writer::write_interim(const pb::Record& record) {
  if (file_.partial_path().empty()) return write(record);
  std::string bytes = delimited(record);
  const std::scoped_lock lock(mutex_);
  flush_header();
  flush();
  const uint64_t start = interim_at_.value_or(file_.size());
  pending_ = std::move(bytes);
  flush();
  interim_at_ = start;
}

void Writer::finish(pb::Trailer trailer) {
  const std::scoped_lock lock(mutex_);
  flush_header();
  flush();
  if (trailer.interrupted() && std::exchange(interim_at_, std::nullopt)) ++records_;
  // The trailer has a frame of its own, which resuming cuts off.
  pb::Record record;
  trailer.set_records(records_);
  *record.mutable_trailer() = std::move(trailer);
  pending_ = delimited(record);
  flush();
  record.trailer().interrupted() ? file_.keep_partial() : file_.commit();
  error_ = std::make_exception_ptr(Interrupted("stopped by a signal"));  // for work that was abandoned
}

void Writer::flush_header() {
  if (header_.empty()) return;
  pending_ = std::exchange(header_, {});
  flush();
}

void Writer::flush() {
  if (error_) std::rethrow_exception(error_);
  if (pending_.empty()) return;
  try {
    frame_.resize(ZSTD_compressBound(pending_.size()));
    const size_t size =
        ZSTD_compress2(context_.get(), frame_.data(), frame_.size(), pending_.data(), pending_.size());
    if (ZSTD_isError(size) != 0) throw DataError("cannot compress: {}", ZSTD_getErrorName(size));
    if (interim_at_) file_.cut_to(*std::exchange(interim_at_, std::nullopt));
    file_.write({frame_.data(), size});
  } catch (...) {
    error_ = std::current_exception();  // nothing may follow a frame that was written in part
    throw;
  }
  if (records_ > 0) file_.keep_partial();
  flushed_bytes_ += pending_.size();
  pending_.clear();
}

void Writer::flush_now_and_then(const std::stop_token& stop) {
  std::condition_variable_any alarm;
  std::unique_lock lock(mutex_);
  while (!alarm.wait_for(lock, stop, kLongestWait, [&] { return stop.stop_requested(); })) {
    try {
      flush();
    } catch (const std::exception&) {
      return;  // the next write or finish throws error_
    }
  }
}

}  // namespace coppice::stream
