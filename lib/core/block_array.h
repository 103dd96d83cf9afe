#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace coppice {

// Rows of `width` items that never move. It grows by small blocks, so its memory follows its size
// with no doubling, and a memory limit can be kept closely.
template <class T>
class BlockArray {
 public:
  explicit BlockArray(size_t width = 1)
      : width_(std::max<size_t>(width, 1)),
        shift_(static_cast<int>(std::bit_width((kBlockBytes / (width_ * sizeof(T))) | 1U)) - 1),
        mask_((1U << shift_) - 1) {}

  // A new row, not initialised.
  T* append() {
    if ((size_ & mask_) == 0) {
      blocks_.push_back(std::make_unique_for_overwrite<T[]>(width_ << shift_));  // NOLINT(*-c-arrays)
    }
    return row(size_++);
  }

  T* row(uint32_t index) const { return blocks_[index >> shift_].get() + (index & mask_) * width_; }
  uint32_t size() const { return size_; }
  size_t bytes() const { return blocks_.size() * (width_ << shift_) * sizeof(T); }

 private:
  static constexpr size_t kBlockBytes = size_t{64} << 10;
  size_t width_;
  int shift_;
  uint32_t mask_;
  uint32_t size_ = 0;
  std::vector<std::unique_ptr<T[]>> blocks_;  // NOLINT(*-c-arrays)
};

}  // namespace coppice
