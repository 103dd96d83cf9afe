#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "stream/records.h"

namespace coppice::report {

// Known optimal costs, from a tab-separated file whose header names `cost`, and `index` or `name`, or from
// the proven solutions in a stream, which are matched by content.
class Optima {
 public:
  Optima() = default;
  explicit Optima(const std::string& path);

  std::optional<double> of(const pb::Instance& instance) const;

  // Throws DataError if another instance has matched the same row, whose cost can be right for only one.
  void note_match(const pb::Instance& instance, uint64_t hash);
  bool matched() const { return !matches_.empty(); }

 private:
  void read(std::string_view text);
  void read_stream(const std::string& path);
  std::string key_of(const pb::Instance& instance) const;

  enum class Key { kIndex, kName, kContent };
  Key key_ = Key::kIndex;
  std::unordered_map<std::string, double> costs_;
  std::unordered_map<std::string, uint64_t> matches_;
};

}  // namespace coppice::report
