#pragma once

#include <zstd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stream/files.h"

namespace coppice::stream {

// The length-delimited messages inside a file of zstd frames. A frame's checksum is verified before any
// of its messages is given out, unless the frame is far larger than Coppice writes them.
class FrameReader {
 public:
  // Bytes that are not such messages. The text names the cause but not the place.
  struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  explicit FrameReader(InputFile& file);

  // Valid until the next call. Nothing at the end of the file.
  std::optional<std::string_view> next();

  // The bytes of the file used so far, if the last message was the last of its frame.
  std::optional<uint64_t> frame_boundary() const;

  uint64_t bytes_read() const { return bytes_read_; }

 private:
  bool fill();

  InputFile& file_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> compressed_;
  ZSTD_inBuffer input_{};
  uint64_t bytes_read_ = 0;
  bool in_frame_ = false;
  std::vector<char> block_;
  std::string plain_;
  size_t used_ = 0;
};

}  // namespace coppice::stream
