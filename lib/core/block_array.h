#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/pages.h"

namespace coppice {

// Rows of `width` plain items that never move. It grows by small blocks, so its memory follows its size
// with no doubling, and a memory limit can be kept closely.
template <class T>
class BlockArray {
 public:
  explicit BlockArray(size_t width = 1)
      : width_(std::max<size_t>(width, 1)),
        shift_(std::bit_width((kBlockBytes / (width_ * sizeof(T))) | 1U) - 1),
        mask_((1U << shift_) - 1) {}

  // A new row, not initialised.
  T* append() {
    if ((size_ & mask_) == 0) grow();
    ++size_;
    return std::exchange(next_, next_ + width_);
  }

  T* row(uint32_t index) const { return blocks_[index >> shift_] + (index & mask_) * width_; }
  // Quicker, where the width is 1.
  T& operator[](uint32_t index) const {
    return blocks_[index >> kShiftOfOne][index & ((1U << kShiftOfOne) - 1)];
  }
  uint32_t size() const { return size_; }
  size_t bytes() const { return bytes_; }

 private:
  static constexpr size_t kBlockBytes = size_t{64} << 10;
  static constexpr int kShiftOfOne = std::bit_width((kBlockBytes / sizeof(T)) | 1U) - 1;

  // Once it is large, several blocks share a huge page.
  [[gnu::noinline]] void grow() {
    const size_t block_bytes = (width_ << shift_) * sizeof(T);
    if (spare_bytes_ < block_bytes) {
      spare_bytes_ = std::max(block_bytes, bytes_ < 2 * Pages::kHugeBytes ? 0 : Pages::kHugeBytes);
      next_ = pages_.emplace_back(spare_bytes_).template as<T>();
      bytes_ += spare_bytes_;
    }
    spare_bytes_ -= block_bytes;
    blocks_.push_back(next_);
  }

  size_t width_;
  int shift_;
  uint32_t mask_;
  uint32_t size_ = 0;
  T* next_ = nullptr;
  size_t spare_bytes_ = 0;
  size_t bytes_ = 0;
  std::vector<T*> blocks_;
  std::vector<Pages> pages_;
};

}  // namespace coppice
