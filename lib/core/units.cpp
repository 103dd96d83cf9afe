#include "core/units.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "core/errors.h"

namespace coppice {
namespace {

template <class T>
std::optional<T> non_negative(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < 0 || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> scaled(std::string_view text,
                             std::initializer_list<std::pair<std::string_view, double>> units) {
  for (const auto& [suffix, scale] : units) {
    if (!text.ends_with(suffix)) continue;
    if (const auto value = non_negative<double>(text.substr(0, text.size() - suffix.size()))) {
      return *value * scale;
    }
  }
  return non_negative<double>(text);
}

}  // namespace

double parse_number(std::string_view text) {
  if (const auto value = non_negative<double>(text)) return *value;
  throw UsageError("'{}' is not a number of zero or more", text);
}

uint64_t parse_large_count(std::string_view text) {
  if (const auto value = non_negative<uint64_t>(text)) return *value;
  throw UsageError("'{}' is not a whole number of zero or more", text);
}

int parse_count(std::string_view text) {
  const uint64_t value = parse_large_count(text);
  if (!std::in_range<int>(value)) throw UsageError("{} is too large", text);
  return static_cast<int>(value);
}

double parse_seconds(std::string_view text) {
  if (const auto value = scaled(text, {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}})) return *value;
  throw UsageError("'{}' is not a duration such as 250ms, 30s, 2m or 1h", text);
}

uint64_t parse_bytes(std::string_view text) {
  if (const auto value = scaled(text, {{"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}})) {
    return static_cast<uint64_t>(std::min(*value, 0x1p62));
  }
  throw UsageError("'{}' is not a size such as 512M or 4G", text);
}

Range parse_range(std::string_view text) {
  const size_t dash = text.find('-');
  const auto low = non_negative<int>(text.substr(0, dash));
  const auto high = dash == std::string_view::npos ? low : non_negative<int>(text.substr(dash + 1));
  if (low && high && *low <= *high) return {*low, *high};
  throw UsageError("'{}' is neither a whole number nor a rising range such as 2-4", text);
}

std::string to_text(Range range) {
  return range.low == range.high ? std::to_string(range.low) : fmt::format("{}-{}", range.low, range.high);
}

SizeRange parse_size(std::string_view text) {
  const size_t cross = text.find('x');
  const bool square = cross == std::string_view::npos;
  return {parse_range(text.substr(0, cross)), parse_range(square ? text : text.substr(cross + 1)), square};
}

Shard parse_shard(std::string_view text) {
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto index = non_negative<int>(text.substr(0, slash));
    const auto count = non_negative<int>(text.substr(slash + 1));
    if (index && count && *index < *count)
      return {static_cast<uint64_t>(*index), static_cast<uint64_t>(*count)};
  }
  throw UsageError("'{}' is not a shard K/N with K from 0 to N-1", text);
}

}  // namespace coppice
