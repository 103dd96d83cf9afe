// The checkpoints that --model and --checkpoint pick from a trainer's stream.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stream/job.h"
#include "training/checkpoint.h"

namespace coppice::stages {

struct ModelOptions {
  std::string path;        // empty for no model
  std::string checkpoint;  // best, last or an epoch; empty for the tool's default

  // Whether there is a model. Throws UsageError for --checkpoint without one.
  bool given() const;
  // For default labels: the path without its extension, and the checkpoint if one was named.
  std::string label() const;
  std::string_view choice(std::string_view usual) const { return checkpoint.empty() ? usual : checkpoint; }
};

using Networks = std::vector<std::string_view>;
Networks guide_networks();
Networks bound_networks();
Networks estimate_networks();  // both

// The path itself, or a shipped model's where that is its name and no file's.
std::string locate_model(const std::string& path, const Networks& networks);

// A bound's name has no dot or slash.
bool names_a_model(std::string_view bound);

// Whether `choice`, which is best, last or an epoch, takes this checkpoint in place of one before it.
bool picks(std::string_view choice, const pb::Checkpoint& candidate, const pb::Checkpoint* kept);

class ModelFile {
 public:
  static constexpr std::string_view kEvery = "every";

  // `choice` is best, last, an epoch or kEvery. Throws DataError if the stream holds none of these networks.
  // The path may be the name of a shipped model.
  ModelFile(const std::string& path, std::string_view choice, const Networks& networks);
  // The model also becomes part of the job's provenance and of what --resume compares.
  ModelFile(const std::string& path, std::string_view choice, const Networks& networks, stream::Job& job);

  bool holds_a_bound() const;

  const std::vector<training::Checkpoint>& checkpoints() const { return checkpoints_; }
  uint64_t weights_hash(size_t checkpoint) const { return hashes_[checkpoint]; }
  const std::vector<uint64_t>& training_set() const { return training_set_; }

  // Throws DataError if the model is for another domain.
  void check_domain(const std::string& domain) const;
  pb::ModelUse use_on(const pb::Instance& instance, size_t checkpoint) const;

  // Gives make(model). Names this file if the weights do not fit.
  template <class Make>
  auto build(size_t checkpoint, const Make& make) const {
    try {
      return make(checkpoints_[checkpoint].model);
    } catch (const DataError& error) {
      throw DataError("{}: {}", name_, error.what());
    }
  }

 private:
  std::string name_;
  std::vector<pb::Command> commands_;
  std::vector<training::Checkpoint> checkpoints_;
  std::vector<uint64_t> hashes_;
  std::vector<uint64_t> training_set_;  // sorted
  bool lists_training_set_ = false;
};

}  // namespace coppice::stages
