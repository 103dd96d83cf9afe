#include "stream/frame_reader.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <zstd_errors.h>

#include <algorithm>

#include "stream/record_limits.h"

namespace coppice::stream {
namespace {

constexpr size_t kMostUnverifiedBytes = size_t{8} << 20;
constexpr size_t kLongestVarint = 10;

}  // namespace

FrameReader::FrameReader(InputFile& file)
    : file_(file), compressed_(ZSTD_DStreamInSize()), block_(ZSTD_DStreamOutSize()) {}

std::optional<std::string_view> FrameReader::next() {
  for (;;) {
    const std::string_view rest = std::string_view(plain_).substr(used_);
    google::protobuf::io::CodedInputStream prefix(reinterpret_cast<const uint8_t*>(rest.data()),
                                                  static_cast<int>(std::min(rest.size(), kLongestVarint)));
    uint64_t length = 0;
    const bool has_length = prefix.ReadVarint64(&length);
    if (has_length ? length > kMaxRecordBytes : rest.size() >= kLongestVarint) {
      throw Fault("a record is longer than the limit of 1 GiB");
    }
    if (const size_t start = prefix.CurrentPosition(); has_length && start + length <= rest.size()) {
      if (has_too_many_parts(rest.substr(start, length)))
        throw Fault(fmt::format("a record has more parts than the limit of {}", kMaxRecordParts));
      used_ += start + length;
      return rest.substr(start, length);
    }
    if (fill()) continue;
    if (in_frame_ || !plain_.empty()) throw Fault("it is cut short");
    return std::nullopt;
  }
}

// Decompresses to the end of a frame. False if the file had nothing more to give.
bool FrameReader::fill() {
  plain_.erase(0, used_);
  used_ = 0;
  const size_t before = plain_.size();
  bool block_was_full = in_frame_;  // zstd may then hold output that needs no more input
  do {
    if (input_.pos == input_.size && !block_was_full) {
      input_ = {compressed_.data(), file_.read(compressed_), 0};
      bytes_read_ += input_.size;
      if (input_.size == 0) return plain_.size() > before;
    }
    ZSTD_outBuffer output{block_.data(), block_.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
    if (ZSTD_isError(status) != 0) {
      const bool foreign = ZSTD_getErrorCode(status) == ZSTD_error_prefix_unknown;
      throw Fault(foreign ? "the bytes are not zstd"
                          : fmt::format("zstd says: {}", ZSTD_getErrorName(status)));
    }
    plain_.append(block_.data(), output.pos);
    in_frame_ = status != 0;
    block_was_full = output.pos == output.size;
  } while (in_frame_ && plain_.size() - before < kMostUnverifiedBytes);
  return true;
}

std::optional<uint64_t> FrameReader::frame_boundary() const {
  if (in_frame_ || used_ != plain_.size()) return std::nullopt;
  return bytes_read_ - (input_.size - input_.pos);
}

}  // namespace coppice::stream
