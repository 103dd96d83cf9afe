// What a trainer saves. This and example.h are plain data, which stages may use without linking training.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nn/model.h"
#include "training/example.h"

namespace coppice::training {

using Metrics = std::map<std::string, double>;

struct AdamState {
  std::vector<uint64_t> steps;       // for each optimiser, or one for all
  std::vector<float> first_moments;  // in the order of the weights, or empty
  std::vector<float> second_moments;
};

// The work done on an epoch that is not over.
struct Interim {
  std::vector<float> losses;  // one for each update
  Metrics tallies;
  std::vector<nn::Weights> target;
  std::vector<Example> replay;  // without their boards

  bool has_work() const { return !losses.empty() || !tallies.empty(); }
};

// All that resuming needs, since random numbers are keyed by the seed, the epoch and the update.
struct Checkpoint {
  nn::Model model;
  AdamState optimiser;
  uint64_t seed = 0;
  int epoch = 0;
  double seconds = 0;
  std::optional<double> validation_score;  // higher is better
  Metrics metrics;
  std::optional<Interim> interim;  // of the epoch after this one
};

}  // namespace coppice::training
