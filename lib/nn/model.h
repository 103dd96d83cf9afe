// A network's description and weights, free of any back end and of the stream format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/errors.h"

namespace coppice::nn {

struct Weights {
  std::string name;
  int rows = 0;
  int columns = 0;
  std::vector<float> values;  // row by row
};

struct Model {
  std::string domain;
  std::string network;
  std::map<std::string, double> shape;
  std::vector<Weights> weights;

  double number(const std::string& key) const;
  // A whole number from 1 to kMaxSize.
  int size(const std::string& key) const;
  // A size that is a multiple of kWidthStep, as the vector kernels need of hidden layers.
  int width(const std::string& key) const;
  // Throws unless the weights are there, with this shape.
  const Weights& find(const std::string& name, int rows, int columns) const;

  static constexpr int kMaxSize = 8192;
  static constexpr int kWidthStep = 16;
};

}  // namespace coppice::nn
