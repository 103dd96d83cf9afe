#include "stages/training_loop.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/progress.h"
#include "stages/messages.h"
#include "stages/training_log.h"

namespace coppice::stages {
namespace {

using training::Checkpoint;

// By default the interval doubles whenever the epochs do, after the first twenty checkpoints.
int checkpoint_interval(const TrainOptions& options, int epoch) {
  const unsigned doublings =
      std::bit_width(static_cast<unsigned>(std::max(epoch - 1, 0) / (20 * options.first_interval)));
  return options.checkpoint_every.value_or(options.first_interval << doublings);
}

// A kill loses about a twentieth of the work, and saving takes no more than a thirtieth of the time.
double seconds_to_next_interim(double seconds_done, double seconds_to_save) {
  return std::max(std::clamp(seconds_done / 20, 0.5, 60.0), 30 * seconds_to_save);
}

std::string summary(const Checkpoint& checkpoint) {
  std::string text = fmt::format("epoch {}", checkpoint.epoch);
  for (const auto& [name, value] : checkpoint.metrics) text += fmt::format(", {} {:.4g}", name, value);
  if (checkpoint.validation_score) text += fmt::format(", validation {:.4g}", *checkpoint.validation_score);
  return text;
}

pb::Record record_of(const Checkpoint& checkpoint) {
  pb::Record record;
  write_message(checkpoint, *record.mutable_checkpoint());
  return record;
}

class Loop {
 public:
  Loop(stream::Job& job, const TrainOptions& options, double epochs, training::Trainer& trainer,
       Checkpoint first, std::optional<Checkpoint> resumed)
      : job_(job),
        options_(options),
        trainer_(trainer),
        first_epoch_(first.epoch),
        first_seconds_(first.seconds),
        written_(resumed && !resumed->interim),
        midway_(resumed && resumed->interim && resumed->interim->has_work()),
        from_interim_(midway_),
        current_(resumed ? std::move(*resumed) : std::move(first)),
        schedule_(epochs, options.seconds, current_.epoch - first_epoch_, current_.seconds - first_seconds_),
        next_interim_(schedule_.seconds_done() + seconds_to_next_interim(schedule_.seconds_done(), 0)),
        progress_(job.options().command.tool(), job.options().quiet) {
    if (resumed) {
      progress_.log(fmt::format("resuming {} epoch {}, after {:.1f} s of training", midway_ ? "within" : "at",
                                current_.epoch + 1, schedule_.seconds_done()));
    }
    current_.interim.reset();
    if (!resumed) trainer_.save(current_);  // an untrained network has its weights only now
    if (!options.log_folder.empty())
      log_.emplace(options.log_folder, job.options().command, first_epoch_, resumed ? current_.epoch : -1);
    schedule_.at_pause = [this] {
      if (job_.is_resumable() && schedule_.seconds_done() >= next_interim_) write_interim();
    };
  }

  void run() {
    try {
      run_or_pause();
    } catch (const training::Diverged&) {
      give_up();
    }
  }

 private:
  void run_or_pause() {
    try {
      while (std::exchange(midway_, false) || !schedule_.finished()) {
        training::Metrics metrics = trainer_.run_epoch(current_.epoch + 1, schedule_);
        schedule_.count_epoch();
        advance(current_.epoch + 1, std::move(metrics));
        schedule_.at_pause();
        if (progress_.due()) progress_.show(summary(current_), schedule_.fraction(0));
      }
      if (!written_)
        advance(current_.epoch, current_.metrics);  // there was no epoch, or time ran out after one
    } catch (const Interrupted&) {
      write_interim();
      throw;
    }
    progress_.log(fmt::format("{}, {:.1f} s", summary(current_), current_.seconds));
  }

  // The stream gets no trailer, so that no later stage takes it for a finished model.
  [[noreturn]] void give_up() {
    if (!written_ && !from_interim_) job_.writer().write(record_of(current_));
    throw DataError(
        "the loss is no longer finite in epoch {}; try a lower --learning-rate. To keep the last sound "
        "checkpoint, run "
        "filter-stream --salvage {}",
        current_.epoch + 1, job_.is_resumable() ? job_.options().output + ".partial" : "on this output");
  }

  // `current_` moves on only once a checkpoint is complete, so one that is due its score never lacks it.
  void advance(int epoch, training::Metrics metrics) {
    const bool due = epoch % checkpoint_interval(options_, epoch) == 0 || schedule_.finished();
    const std::optional<double> score = due ? trainer_.validate() : std::nullopt;
    if (!std::isfinite(score.value_or(0))) throw training::Diverged();
    current_.validation_score = score;
    trainer_.close_epoch();
    trainer_.save(current_);
    current_.epoch = epoch;
    current_.metrics = std::move(metrics);
    current_.seconds = first_seconds_ + schedule_.seconds_done();
    if (log_) log_->add(current_);
    if (due) job_.writer().write(record_of(current_));
    written_ = due;
    from_interim_ = false;
  }

  void write_interim() {
    const Stopwatch clock;
    training::Interim work = trainer_.interim();
    if (!work.has_work() && (written_ || current_.epoch == first_epoch_)) return;
    Checkpoint checkpoint = current_;
    if (work.has_work()) {
      trainer_.save(checkpoint);
      checkpoint.validation_score.reset();
      checkpoint.seconds = first_seconds_ + schedule_.seconds_done();
    }
    checkpoint.interim = std::move(work);
    job_.writer().write_interim(record_of(checkpoint));
    next_interim_ =
        schedule_.seconds_done() + seconds_to_next_interim(schedule_.seconds_done(), clock.seconds());
  }

  stream::Job& job_;
  const TrainOptions& options_;
  training::Trainer& trainer_;
  int first_epoch_;
  double first_seconds_;
  bool written_;        // whether `current_` is in the stream to stay
  bool midway_;         // through an epoch, which must then be closed even if time is up
  bool from_interim_;   // `current_` has the weights of one, which stays in the stream until the epoch ends
  Checkpoint current_;  // of the last whole epoch
  training::Schedule schedule_;
  double next_interim_;
  Progress progress_;
  std::optional<TrainingLog> log_;
};

}  // namespace

void run_epochs(stream::Job& job, const TrainOptions& options, double epochs, training::Trainer& trainer,
                Checkpoint first, std::optional<Checkpoint> resumed) {
  Loop(job, options, epochs, trainer, std::move(first), std::move(resumed)).run();
}

}  // namespace coppice::stages
