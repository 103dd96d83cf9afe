// What the training loop needs of a method. Nothing here includes LibTorch or protobuf.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>

#include "core/stop.h"
#include "training/checkpoint.h"

namespace coppice::training {

// The loss is no longer finite.
struct Diverged : std::exception {};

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

  // A trainer calls this wherever its interim() could be resumed from.
  std::function<void()> at_pause = [] {};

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
  std::string precision = "auto";  // or float32 or mixed, for a heuristic network
  bool as_gpu = false;             // takes the steps of a GPU on any device, so that tests can check them
};

class Trainer {
 public:
  virtual ~Trainer() = default;

  // Ends early when the schedule is out of time. May throw Diverged.
  virtual Metrics run_epoch(int epoch, const Schedule& schedule) = 0;
  // Nothing without validation data.
  virtual std::optional<double> validate() = 0;
  // Sets the weights and the optimiser's state.
  virtual void save(Checkpoint& checkpoint) const = 0;

  // With save(), the work since close_epoch(). Valid at a pause, and after Interrupted was thrown. A method
  // that can only go on from a whole epoch gives none.
  virtual Interim interim() const { return {}; }
  // After each epoch and its validation.
  virtual void close_epoch() {}
};

// Throws unless this build can train on the device.
void check_device(const std::string& device);

}  // namespace coppice::training
