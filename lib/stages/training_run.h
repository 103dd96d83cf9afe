// What every trainer does around its method: the starting model, the input, the validation split, and
// finding where to resume.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "stages/stock.h"
#include "stages/train.h"

namespace coppice::stages {

class TrainingRun {
 public:
  using TrainerMaker = std::function<std::unique_ptr<training::Trainer>(const training::Checkpoint&,
                                                                        const training::Hardware&)>;

  // Checks the device and reads --model, before the input is waited for.
  TrainingRun(stream::Job& job, const TrainOptions& options, const Networks& networks);

  const std::optional<ModelFile>& model() const { return model_; }
  const std::string& domain() const { return domain_; }

  // Visits each record of the input, and of --validate. All must be of these kinds and of one domain.
  void read_input(std::initializer_list<stream::Kind> kinds,
                  const std::function<void(const pb::Record&)>& visit);
  void read_validation(std::initializer_list<stream::Kind> kinds,
                       const std::function<void(const pb::Record&)>& visit);

  // Moves a tenth of the items, up to the trainer's limit, to `validation` unless --validate was given.
  // Equal instances stay on one side. Notes the rest as trained on.
  template <class Item>
  void split(Stock<Item>& items, const std::vector<uint64_t>& hashes, Stock<Item>& validation,
             int usual_most) {
    const std::vector<uint64_t> held = choose_held_back(hashes, options_.held_back.value_or(usual_most));
    if (held.empty()) return;
    validation = items.take_if([&](size_t i) { return std::ranges::binary_search(held, hashes[i]); });
  }
  void note_trained_on(uint64_t hash) { training_set_.push_back(hash); }

  // Trains and writes checkpoints. `untrained` describes the network if there is no --model.
  // `epochs` replaces the options' limit on epochs.
  void train(nn::Model untrained, const TrainerMaker& make_trainer, std::optional<int> epochs = std::nullopt);

 private:
  void read(stream::Reader& reader, std::initializer_list<stream::Kind> kinds,
            const std::function<void(const pb::Record&)>& visit);
  std::vector<uint64_t> choose_held_back(std::vector<uint64_t> hashes, int most);

  stream::Job& job_;
  const TrainOptions& options_;
  std::optional<ModelFile> model_;
  std::string domain_;
  uint64_t input_hash_ = 0;
  std::vector<uint64_t> training_set_;
};

}  // namespace coppice::stages
