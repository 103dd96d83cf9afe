#include "stages/training_run.h"

#include <algorithm>
#include <bit>

#include "core/progress.h"
#include "core/text.h"
#include "stages/messages.h"
#include "stages/training_log.h"

namespace coppice::stages {
namespace {

// What training takes from a record, without its timings.
uint64_t fingerprint(const pb::Record& record, uint64_t seed) {
  const auto& labels = record.tree().cost_to_go();
  return hash_bytes({reinterpret_cast<const char*>(labels.data()), labels.size() * sizeof(float)},
                    hash_bytes(record.episode().plan(),
                               mix_bits(seed) ^ stream::content_hash(*stream::instance_of(record))));
}

// By default the interval doubles whenever the epochs do, after the first twenty checkpoints.
int checkpoint_interval(const TrainOptions& options, int epoch) {
  const unsigned doublings =
      std::bit_width(static_cast<unsigned>(std::max(epoch - 1, 0) / (20 * options.first_interval)));
  return options.checkpoint_every.value_or(options.first_interval << doublings);
}

std::string summary(const training::Checkpoint& checkpoint) {
  std::string text = fmt::format("epoch {}", checkpoint.epoch);
  for (const auto& [name, value] : checkpoint.metrics) text += fmt::format(", {} {:.4g}", name, value);
  if (checkpoint.validation_score) text += fmt::format(", validation {:.4g}", *checkpoint.validation_score);
  return text;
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
  training_set_.insert(model_->training_set().begin(), model_->training_set().end());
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

std::set<uint64_t> TrainingRun::choose_held_back(const std::vector<uint64_t>& hashes, int most) const {
  if (!options_.validate.empty()) return {};
  const std::set<uint64_t> distinct(hashes.begin(), hashes.end());
  // The least hashes are an even draw, and the same one when training goes on from a checkpoint.
  const auto count = std::min<ptrdiff_t>(most, std::ssize(distinct) / 10);
  return {distinct.begin(), std::next(distinct.begin(), count)};
}

void TrainingRun::write(const training::Checkpoint& checkpoint) {
  pb::Record record;
  write_message(checkpoint, *record.mutable_checkpoint());
  job_.writer().write(record);
}

void TrainingRun::train(nn::Model untrained, const TrainerMaker& make_trainer, std::optional<int> epochs) {
  training::Checkpoint current;
  current.model = std::move(untrained);
  if (model_) current = model_->checkpoints()[0];
  current.metrics.clear();  // a trainer may go on from those of its own run
  current.seed = job_.seed();
  const int first_epoch = current.epoch;
  const double first_seconds = current.seconds;

  job_.add_setting(fmt::format("input {:016x}", input_hash_));
  bool listed = false;
  bool resumed = false;
  const bool unfinished = job_.begin({}, [&](const pb::Record& record) {
    listed = true;
    resumed = record.has_checkpoint();
    if (resumed) current = read_message(record.checkpoint());
  });
  if (!unfinished) return;
  if (!listed) {
    pb::Record record;
    record.mutable_training_set()->mutable_instance_hashes()->Add(training_set_.begin(), training_set_.end());
    job_.writer().write(record);
  }

  const auto trainer = make_trainer(current, {options_.device, job_.options().threads});
  const double usual_epochs = options_.seconds == kForever ? options_.default_epochs : kForever;
  if (!epochs) epochs = options_.epochs;
  training::Schedule schedule(epochs ? *epochs : usual_epochs, options_.seconds, current.epoch - first_epoch,
                              current.seconds - first_seconds);
  Progress progress(job_.options().command.tool(), job_.options().quiet);
  std::optional<TrainingLog> log;
  if (!options_.log_folder.empty())
    log.emplace(options_.log_folder, job_.options().command, first_epoch, resumed ? current.epoch : -1);
  bool unwritten = false;
  // `current` moves on only once a checkpoint is complete, so one that is due its score never lacks it.
  const auto advance = [&](int epoch, training::Metrics metrics) {
    const bool due = epoch % checkpoint_interval(options_, epoch) == 0 || schedule.finished();
    current.validation_score = due ? trainer->validate() : std::nullopt;
    trainer->save(current);
    current.epoch = epoch;
    current.metrics = std::move(metrics);
    current.seconds = first_seconds + schedule.seconds_done();
    if (log) log->add(current);
    if (due) write(current);
    unwritten = !due;
  };
  try {
    if (schedule.finished() && !resumed) advance(current.epoch, current.metrics);
    while (!schedule.finished()) {
      training::Metrics metrics = trainer->run_epoch(current.epoch + 1, schedule);
      schedule.count_epoch();
      advance(current.epoch + 1, std::move(metrics));
      if (progress.due()) progress.show(summary(current), schedule.fraction(0));
    }
    if (unwritten) advance(current.epoch, current.metrics);  // time ran out just after an epoch
  } catch (const Interrupted&) {
    if (unwritten) write(current);  // the last whole epoch
    throw;
  }
  progress.log(fmt::format("{}, {:.1f} s", summary(current), current.seconds));
}

}  // namespace coppice::stages
