#include "stream/writer.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/delimited_message_util.h>

#include <algorithm>
#include <chrono>

#include "core/errors.h"

namespace coppice::stream {
namespace {

constexpr uint64_t kLargestFrameBytes = 1 << 20;
constexpr auto kLongestWait = std::chrono::milliseconds(100);

}  // namespace

std::string encode(const pb::Record& record) {
  if (record.ByteSizeLong() > kMaxRecordBytes)
    throw DataError("a record would be longer than the limit of 1 GiB");
  std::string bytes;
  google::protobuf::io::StringOutputStream output(&bytes);
  google::protobuf::util::SerializeDelimitedToZeroCopyStream(record, &output);
  return bytes;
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
  header_ = encode(record);
  // A run that fails before its first record leaves an earlier partial file as it was.
  if (file_.partial_path().empty()) flush_header();
}

Writer::~Writer() {
  const std::scoped_lock lock(mutex_);
  try {
    flush();
  } catch (const std::exception&) {  // the error that ended the run early is the one to report
  }
}

void Writer::write_encoded(std::string_view record) {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  flush_header();
  pending_ += record;
  ++records_;
  // Frames grow with the stream, so that a cut loses only a small share of a short one.
  if (pending_.size() >= std::min(flushed_bytes_ / 4, kLargestFrameBytes)) flush();
}

void Writer::write_interim(const pb::Record& record) {
  if (file_.partial_path().empty()) return write(record);
  std::string bytes = encode(record);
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
  pending_ = encode(record);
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
