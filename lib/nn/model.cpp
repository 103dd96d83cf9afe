#include "nn/model.h"

#include <algorithm>

namespace coppice::nn {

double Model::number(const std::string& key) const {
  const auto found = shape.find(key);
  if (found == shape.end()) throw DataError("the checkpoint does not give its network's '{}'", key);
  return found->second;
}

int Model::size(const std::string& key) const {
  const double value = number(key);
  if (value >= 1 && value <= kMaxSize) return static_cast<int>(value);
  throw DataError("the network's '{}' is {}, outside 1 to {}", key, value, kMaxSize);
}

int Model::width(const std::string& key) const {
  const int value = size(key);
  if (value % kWidthStep != 0) throw DataError("the network's '{}' is not a multiple of {}", key, kWidthStep);
  return value;
}

const Weights& Model::find(const std::string& name, int rows, int columns) const {
  const auto found = std::ranges::find(weights, name, &Weights::name);
  if (found == weights.end() || found->rows != rows || found->columns != columns ||
      found->values.size() != static_cast<size_t>(rows) * columns) {
    throw DataError("the checkpoint has no {}x{} weights named '{}'", rows, columns, name);
  }
  return *found;
}

}  // namespace coppice::nn
