// What one record may hold. Writers and readers keep to the same limits.
#pragma once

#include <cstddef>
#include <string_view>

namespace coppice::stream {

inline constexpr size_t kMaxRecordBytes = size_t{1} << 30;
// An empty message takes two bytes in a stream and hundreds in memory, so they are limited apart.
inline constexpr size_t kMaxRecordParts = 4'000'000;

// Whether an encoded record has more nested messages and strings than that.
bool has_too_many_parts(std::string_view record);

}  // namespace coppice::stream
