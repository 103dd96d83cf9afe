#include "stages/model_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/distinct.h"
#include "core/text.h"
#include "nn/board_batch.h"
#include "nn/state_net.h"
#include "nn/tree_nets.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

std::string describe_network(std::string_view network) {
  if (network == nn::kTreePolicyNetwork) return "a tree policy for expand-trees (from train-ppo)";
  if (network == nn::kStatePolicyNetwork) return "a state policy (from train-ppo --policy state)";
  if (network == nn::kAlphaZeroNetwork) return "an AlphaZero network (from train-alphazero)";
  if (std::ranges::contains(nn::kGuideNames, network))
    return "a heuristic for solve-awa --model (from train-heuristic)";
  if (network == nn::kBoundNetwork)
    return "a learned bound for solve-awa --bound (from train-heuristic --admissible)";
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

// A domain may have both a guide and a policy, and one of the wrong kind is better found and refused than not
// found.
std::string locate_model(const std::string& path, const Networks& networks) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (names_a_model(path) || (fs::exists(path, error) && !fs::is_directory(path, error))) return path;
  const fs::path folder =
      fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/coppice/models";
  std::array kinds{"guides", "policies"};
  if (std::ranges::contains(networks, nn::kTreePolicyNetwork)) std::swap(kinds[0], kinds[1]);
  for (const char* kind : kinds) {
    if (const fs::path file = folder / kind / (path + ".pbz"); fs::exists(file, error)) return file;
  }
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder / kinds[0], error))
    names.insert(entry.path().stem());
  throw DataError("{}: there is no such file, and the shipped {} are {}", path, kinds[0],
                  names.empty() ? "missing" : fmt::to_string(fmt::join(names, ", ")));
}

Networks guide_networks() { return {nn::kGuideNames.begin(), nn::kGuideNames.end()}; }
Networks bound_networks() { return {nn::kBoundNetwork}; }

Networks estimate_networks() {
  Networks networks = guide_networks();
  networks.push_back(nn::kBoundNetwork);
  return networks;
}

bool names_a_model(std::string_view bound) {
  return bound == "-" || bound.find_first_of("./") != std::string::npos;
}

bool picks(std::string_view choice, const pb::Checkpoint& candidate, const pb::Checkpoint* kept) {
  if (choice != "best") return choice == "last" || std::cmp_equal(parse_count(choice), candidate.epoch());
  // An absent score is below every other, and a tie goes to the later checkpoint.
  return kept == nullptr || !kept->has_validation_score() ||
         (candidate.has_validation_score() && !(candidate.validation_score() < kept->validation_score()));
}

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
                     stream::Job& job)
    : ModelFile(path, choice, networks) {
  job.add_history(commands_);
  job.add_setting(fmt::format("model {:016x}", fmt::join(hashes_, ",")));
}

ModelFile::ModelFile(const std::string& path, std::string_view choice, const Networks& networks) {
  std::string wanted;
  for (const std::string_view network : networks) {
    const std::string described = describe_network(network);
    if (!wanted.ends_with(described)) wanted += (wanted.empty() ? "" : " or ") + described;
  }
  const std::string located = locate_model(path, networks);
  stream::Reader reader({located});
  name_ = located == path ? reader.name() : "the shipped model " + path;
  std::vector<pb::Checkpoint> chosen;
  std::vector<uint32_t> epochs;
  while (auto record = reader.next()) {
    reader.expect(*record, {stream::Kind::kCheckpoint, stream::Kind::kTrainingSet});
    const auto& hashes = record->training_set().instance_hashes();
    training_set_.append_range(hashes);
    lists_training_set_ = lists_training_set_ || record->has_training_set();
    if (!record->has_checkpoint()) continue;
    if (!std::ranges::contains(networks, record->checkpoint().network())) {
      throw DataError("{}: wanted {}, found {}", name_, wanted,
                      describe_network(record->checkpoint().network()));
    }
    epochs.push_back(record->checkpoint().epoch());
    if (choice != kEvery && !picks(choice, record->checkpoint(), chosen.empty() ? nullptr : chosen.data()))
      continue;
    if (choice != kEvery) chosen.clear();
    chosen.push_back(std::move(*record->mutable_checkpoint()));
  }
  reader.throw_if_interrupted();
  if (epochs.empty()) throw DataError("{}: wanted {}, found no checkpoint", name_, wanted);
  if (chosen.empty()) {
    throw DataError("{}: no checkpoint is of epoch {}; the epochs that it has are {}", name_, choice,
                    fmt::join(epochs, ", "));
  }
  for (const pb::Checkpoint& message : chosen)
    hashes_.push_back(hash_weights(checkpoints_.emplace_back(read_message(message)).model));
  keep_distinct(training_set_);
  commands_ = reader.commands();
}

bool ModelFile::holds_a_bound() const { return checkpoints_[0].model.network == nn::kBoundNetwork; }

void ModelFile::check_domain(const std::string& domain) const {
  for (const auto& checkpoint : checkpoints_) {
    if (checkpoint.model.domain != domain) {
      throw DataError("{}: wanted a model for {}, found one for {}; give another --model, or train one",
                      name_, domain, checkpoint.model.domain);
    }
  }
}

pb::ModelUse ModelFile::use_on(const pb::Instance& instance, size_t checkpoint) const {
  pb::ModelUse use;
  use.set_weights_hash(hashes_[checkpoint]);
  use.set_train_seed(checkpoints_[checkpoint].seed);
  use.set_epoch(checkpoints_[checkpoint].epoch);
  use.set_train_seconds(checkpoints_[checkpoint].seconds);
  if (lists_training_set_)
    use.set_seen_in_training(std::ranges::binary_search(training_set_, stream::content_hash(instance)));
  return use;
}

}  // namespace coppice::stages
