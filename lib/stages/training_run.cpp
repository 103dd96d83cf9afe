#include "stages/training_run.h"

#include <algorithm>
#include <filesystem>

#include "core/distinct.h"
#include "core/progress.h"
#include "core/text.h"
#include "stages/messages.h"
#include "stages/training_loop.h"

namespace coppice::stages {
namespace {

// What training takes from a record, without its timings.
uint64_t fingerprint(const pb::Record& record, uint64_t seed) {
  const auto& labels = record.tree().cost_to_go();
  return hash_bytes({reinterpret_cast<const char*>(labels.data()), labels.size() * sizeof(float)},
                    hash_bytes(record.episode().plan(),
                               mix_bits(seed) ^ stream::content_hash(*stream::instance_of(record))));
}

}  // namespace

TrainingRun::TrainingRun(stream::Job& job, const TrainOptions& options, const Networks& networks)
    : job_(job), options_(options) {
  training::check_device(options.device);
  std::error_code error;
  if (!options.log_folder.empty()) std::filesystem::create_directories(options.log_folder, error);
  if (error) throw DataError("{}: cannot make the folder: {}", options.log_folder, error.message());
  if (!options.model.given()) return;
  model_.emplace(options.model.path, options.model.choice("last"), networks, job);
  training_set_ = model_->training_set();
}

void TrainingRun::read_input(std::initializer_list<stream::Kind> kinds,
                             const std::function<void(const pb::Record&)>& visit) {
  stream::Reader reader(job_.options().inputs);
  read(reader, kinds, visit);
  if (domain_.empty()) throw DataError("{}: there are no records to train on", reader.name());
}

void TrainingRun::read_validation(std::initializer_list<stream::Kind> kinds,
                                  const std::function<void(const pb::Record&)>& visit) {
  if (options_.validate.empty()) return;
  stream::Reader reader({options_.validate});
  read(reader, kinds, visit);
}

void TrainingRun::read(stream::Reader& reader, std::initializer_list<stream::Kind> kinds,
                       const std::function<void(const pb::Record&)>& visit) {
  while (const auto record = reader.next()) {
    throw_if_stopped();
    reader.expect(*record, kinds);
    const std::string& domain = stream::instance_of(*record)->domain();
    if (domain_.empty()) {
      domain_ = domain;
      if (model_) model_->check_domain(domain);
    }
    try {
      if (domain != domain_)
        throw DataError("wanted {} like the records before it, found {}", domain_, domain);
      visit(*record);
    } catch (const DataError& error) {
      throw DataError("{}: {}", reader.place(), error.what());
    }
    input_hash_ = fingerprint(*record, input_hash_);
  }
  reader.throw_if_interrupted();
  job_.add_history(reader.commands());
}

std::vector<uint64_t> TrainingRun::choose_held_back(std::vector<uint64_t> hashes, int most) {
  keep_distinct(hashes);
  // The least hashes are an even draw, and the same one when training goes on from a checkpoint.
  const auto end =
      hashes.begin() + (options_.validate.empty() ? std::min<ptrdiff_t>(most, std::ssize(hashes) / 10) : 0);
  training_set_.insert(training_set_.end(), end, hashes.end());
  return {hashes.begin(), end};
}

void TrainingRun::train(nn::Model untrained, const TrainerMaker& make_trainer, std::optional<int> epochs) {
  training::Checkpoint first;
  first.model = std::move(untrained);
  if (model_) first = model_->checkpoints()[0];
  first.metrics.clear();  // a trainer may go on from those of its own run
  first.interim.reset();
  first.seed = job_.seed();

  job_.add_setting(fmt::format("input {:016x}", input_hash_));
  bool listed = false;
  std::optional<training::Checkpoint> resumed;
  const bool unfinished = job_.begin({}, [&](const pb::Record& record) {
    listed = true;
    if (record.has_checkpoint()) resumed = read_message(record.checkpoint());
  });
  if (!unfinished) {
    Progress::of_run().log(
        fmt::format("{} is already finished; to train for longer, give it to a new run as --model",
                    job_.options().output));
    return;
  }
  if (!listed) {
    pb::Record record;
    keep_distinct(training_set_);
    record.mutable_training_set()->mutable_instance_hashes()->Add(training_set_.begin(), training_set_.end());
    job_.writer().write(record);
  }

  training_set_ = std::vector<uint64_t>();

  const auto trainer =
      make_trainer(resumed ? *resumed : first, {options_.device, job_.options().threads, options_.precision});
  const double usual_epochs = options_.seconds == kForever ? options_.default_epochs : kForever;
  if (!epochs) epochs = options_.epochs;
  run_epochs(job_, options_, epochs ? *epochs : usual_epochs, *trainer, std::move(first), std::move(resumed));
}

}  // namespace coppice::stages
