// What the training loop needs of a method. Nothing here includes LibTorch or protobuf.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/stop.h"
#include "nn/model.h"

namespace coppice::training {

using Metrics = std::map<std::string, double>;

struct AdamState {
  uint64_t steps = 0;
  std::vector<float> first_moments;  // in the order of the weights, or empty
  std::vector<float> second_moments;
};

// All that resuming needs, since random numbers are keyed by the seed and the epoch.
struct Checkpoint {
  nn::Model model;
  AdamState optimiser;
  uint64_t seed = 0;
  int epoch = 0;
  double seconds = 0;
  std::optional<double> validation_score;  // higher is better
  Metrics metrics;
};

// How far training has come, by whichever of its two limits is nearer.
class Schedule {
 public:
  Schedule(double epochs, double seconds, int epochs_done, double seconds_done)
      : epochs_(epochs), seconds_(seconds), epochs_done_(epochs_done), seconds_done_(seconds_done) {}

  double seconds_done() const { return seconds_done_ + clock_.seconds(); }
  double seconds_left() const { return seconds_ - seconds_done(); }
  bool out_of_time() const { return seconds_done() >= seconds_; }
  bool finished() const { return epochs_done_ >= epochs_ || out_of_time(); }
  void count_epoch() { ++epochs_done_; }

  // From 0 to 1, given the share of the current epoch that is done.
  double fraction(double within_epoch) const {
    return std::min(1.0, std::max((epochs_done_ + within_epoch) / epochs_, seconds_done() / seconds_));
  }

 private:
  double epochs_;
  double seconds_;
  int epochs_done_;
  double seconds_done_;
  Stopwatch clock_;
};

struct Hardware {
  std::string device = "auto";
  int threads = 1;
};

class Trainer {
 public:
  virtual ~Trainer() = default;

  // Ends early when the schedule is out of time. Throws DataError if the loss stops being finite.
  virtual Metrics run_epoch(int epoch, const Schedule& schedule) = 0;
  // Nothing without validation data.
  virtual std::optional<double> validate() = 0;
  // Sets the weights and the optimiser's state.
  virtual void save(Checkpoint& checkpoint) const = 0;
};

// Throws unless this build can train on the device.
void check_device(const std::string& device);

}  // namespace coppice::training
