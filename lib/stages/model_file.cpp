#include "stages/model_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "core/text.h"
#include "nn/board_batch.h"
#include "nn/state_net.h"
#include "nn/tree_nets.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

std::string describe_network(std::string_view network) {
  if (network == nn::kTreePolicyNetwork) return "a tree policy (from train-ppo)";
  if (network == nn::kStatePolicyNetwork) return "a state policy (from train-ppo --policy state)";
  if (network == nn::kAlphaZeroNetwork) return "an AlphaZero network (from train-alphazero)";
  if (std::ranges::count(nn::kHeuristicNames, network) > 0) return "a heuristic (from train-heuristic)";
  return fmt::format("an unknown network '{}'", network);
}

uint64_t hash_weights(const nn::Model& model) {
  uint64_t hash = 0;
  for (const nn::Weights& weights : model.weights) {
    hash = hash_bytes(
        {reinterpret_cast<const char*>(weights.values.data()), weights.values.size() * sizeof(float)}, hash);
  }
  return hash;
}

}  // namespace

Networks heuristic_networks() { return {nn::kHeuristicNames.begin(), nn::kHeuristicNames.end()}; }

bool ModelOptions::given() const {
  if (path.empty() && !checkpoint.empty()) throw UsageError("--checkpoint needs --model");
  return !path.empty();
}

std::string ModelOptions::label() const {
  const bool is_pipe = path == "-" || path.starts_with("/dev/fd/");
  const std::string name =
      is_pipe ? "model" : valid_utf8(std::filesystem::path(path).replace_extension().string());
  return checkpoint.empty() ? name : name + "@" + checkpoint;
}

ModelFile::ModelFile(const std::string& path, std::string_view choice, const Networks& networks,
                     stream::Job& job) {
  std::string wanted;
  for (const std::string_view network : networks) {
    const std::string described = describe_network(network);
    if (!wanted.ends_with(described)) wanted += (wanted.empty() ? "" : " or ") + described;
  }
  stream::Reader reader({path});
  name_ = reader.name();
  std::vector<uint32_t> epochs;
  while (const auto record = reader.next()) {
    reader.expect(*record, {stream::Kind::kCheckpoint, stream::Kind::kTrainingSet});
    const auto& hashes = record->training_set().instance_hashes();
    training_set_.insert(hashes.begin(), hashes.end());
    lists_training_set_ = lists_training_set_ || record->has_training_set();
    if (!record->has_checkpoint()) continue;
    if (std::ranges::count(networks, record->checkpoint().network()) == 0) {
      throw DataError("{}: wanted {}, found {}", name_, wanted,
                      describe_network(record->checkpoint().network()));
    }
    epochs.push_back(record->checkpoint().epoch());
    consider(read_message(record->checkpoint()), choice);
  }
  reader.throw_if_interrupted();
  if (epochs.empty()) throw DataError("{}: wanted {}, found no checkpoint", name_, wanted);
  if (checkpoints_.empty()) {
    throw DataError("{}: no checkpoint is of epoch {}; there are {}", name_, choice, fmt::join(epochs, ", "));
  }
  for (const auto& checkpoint : checkpoints_) hashes_.push_back(hash_weights(checkpoint.model));
  job.add_history(reader.commands());
  job.add_setting(fmt::format("model {:016x}", fmt::join(hashes_, ",")));
}

void ModelFile::consider(training::Checkpoint checkpoint, std::string_view choice) {
  if (choice == "best") {
    // An absent score is below every other, and a tie goes to the later checkpoint.
    if (!checkpoints_.empty() && checkpoint.validation_score < checkpoints_[0].validation_score) return;
  } else if (choice != "last" && choice != kEvery && parse_count(choice) != checkpoint.epoch) {
    return;
  }
  if (choice != kEvery) checkpoints_.clear();
  checkpoints_.push_back(std::move(checkpoint));
}

void ModelFile::check_domain(const std::string& domain) const {
  for (const auto& checkpoint : checkpoints_) {
    if (checkpoint.model.domain != domain) {
      throw DataError("{}: wanted a model for {}, found one for {}", name_, domain, checkpoint.model.domain);
    }
  }
}

pb::ModelUse ModelFile::use_on(const pb::Instance& instance, size_t checkpoint) const {
  pb::ModelUse use;
  use.set_weights_hash(hashes_[checkpoint]);
  use.set_train_seed(checkpoints_[checkpoint].seed);
  use.set_epoch(checkpoints_[checkpoint].epoch);
  use.set_train_seconds(checkpoints_[checkpoint].seconds);
  if (lists_training_set_) use.set_seen_in_training(training_set_.contains(stream::content_hash(instance)));
  return use;
}

}  // namespace coppice::stages
