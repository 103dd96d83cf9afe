// One run of a tool that writes a stream: its provenance, its output, and what --resume finds there.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/units.h"
#include "stream/files.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace coppice::stream {

struct JobOptions {
  pb::Command command;
  std::vector<std::string> inputs;
  std::vector<std::string> side_inputs;  // models and other files that are read
  std::string output;
  Shard shard;
  int threads = 1;
  bool resume = false;
  bool quiet = false;
};

class Job {
 public:
  // Claims the output, so that a job that could not write it fails before any work.
  explicit Job(JobOptions options);

  const JobOptions& options() const { return options_; }
  uint64_t seed() const { return options_.command.seed(); }

  // Before begin(): something besides the options that the records depend on, such as a model's hash.
  void add_setting(const std::string& setting) { options_.command.add_settings(setting); }

  // Commands that led here. Those added after begin() go in the trailer.
  void add_history(const std::vector<pb::Command>& commands);

  // Starts the segment. Under --resume, first shows each record that an earlier run left, and refuses
  // if that run had other settings. False if it had finished, and there is nothing to write.
  bool begin(Shard shard, const std::function<void(const pb::Record&)>& visit_earlier);

  Writer& writer() { return *writer_; }

  // Runs the work and writes the trailer, marked as interrupted if the work throws Interrupted.
  void complete(const std::function<void()>& work);

  // From any thread: ends the stream as interrupted, without waiting for the work.
  void abandon();
  // Whether --resume could go on from this run.
  bool is_resumable() const { return !file_.partial_path().empty(); }
  // Refuses to resume, for the given reason.
  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  void finish(bool interrupted);
  pb::Header make_header(Shard shard) const;
  void check_same_run(const pb::Header& earlier, const pb::Header& now) const;
  void continue_partial(const pb::Header& header, const std::function<void(const pb::Record&)>& visit);

  JobOptions options_;
  OutputFile file_;
  std::string earlier_path_;
  std::vector<pb::Command> history_;
  size_t history_in_header_ = 0;
  std::optional<Writer> writer_;
  bool finished_ = false;
  std::recursive_mutex mutex_;  // against abandon()
};

// The files that a run reads, standard input included. Throws UsageError if two readers would share it.
std::vector<std::string> all_inputs(const JobOptions& options);

}  // namespace coppice::stream
