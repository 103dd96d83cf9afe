// Percentile bootstrap intervals for means, over instances and over training seeds.
//
// Every mean from one Bootstrap sees the same draws of instances, and means over the same seeds see the
// same draws of seeds. So the replicates of a paired difference are the differences of the replicates.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace coppice::report {

struct Observation {
  uint32_t instance;  // from 0
  uint64_t seed;
  double value;
  double weight = 1;
};

struct Estimate {
  struct Interval {
    double low;
    double high;
  };

  std::optional<double> value;    // none without observations
  std::vector<float> deviations;  // of each replicate from the value; NaN where it drew no observation

  // 95%. None unless there are several instances or several seeds.
  std::optional<Interval> interval() const;
  Estimate minus(const Estimate& other) const;
};

class Bootstrap {
 public:
  static constexpr size_t kReplicates = 2000;
  // More instances than this are dealt into this many pools, which are drawn whole. That keeps the cost
  // linear, and changes an interval's width by about 2%.
  static constexpr size_t kMostPools = 1000;

  Bootstrap(size_t instances, uint64_t random_seed);

  Estimate mean(std::span<const Observation> observations) const;

 private:
  size_t pools_;
  uint64_t random_seed_;
  std::vector<uint8_t> draws_;  // [pools, replicates]: how often each was drawn
};

}  // namespace coppice::report
