#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "stream/records.h"

namespace coppice::report {

// Known optimal costs, from a tab-separated file whose header names `cost`, and `index` or `name`.
class Optima {
 public:
  Optima() = default;
  explicit Optima(const std::string& path);

  std::optional<double> of(const pb::Instance& instance) const;

 private:
  void read(std::string_view text);

  bool by_name_ = false;
  std::unordered_map<std::string, double> costs_;
};

}  // namespace coppice::report
