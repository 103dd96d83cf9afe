// The kinds of value that options take.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/units.h"

namespace coppice::cli {

// How an option's value is read and shown.
struct Value {
  std::string type;  // for the help
  std::function<void(const std::string&)> parse;
  std::function<std::string()> show;  // empty while there is no value
};

inline constexpr int kLargestCount = 1'000'000'000;

// Each refers to its target, which holds the default and must outlive the Tool.
Value number(double& target, double least, double most);
Value number(std::optional<double>& target, double least, double most);
Value count(int& target, int least, int most = kLargestCount);
Value count(std::optional<int>& target, int least, int most = kLargestCount);
Value count(std::optional<uint64_t>& target);
Value layer_width(int& target);
Value layer_width(std::optional<int>& target);
Value duration(double& seconds);
Value size(std::optional<uint64_t>& bytes);
Value range(std::optional<Range>& target, int most);
Value text(std::string& target, std::string type = "TEXT");
Value path(std::string& target, std::string type = "FILE");
Value choice(std::string& target, const std::vector<std::string>& choices);
// Split by commas, and added to on each use. With no choices, any word is allowed.
Value list(std::vector<std::string>& target, const std::vector<std::string>& choices);

}  // namespace coppice::cli
