#include "stream/job.h"

#include <algorithm>
#include <filesystem>

#include "core/errors.h"
#include "core/machine.h"

namespace coppice::stream {
namespace {

const std::string& checked_output(const JobOptions& options) {
  if (options.resume && (options.output.empty() || options.output == "-")) {
    throw UsageError("--resume needs -o FILE, the output to continue");
  }
  return options.output;
}

// A run killed at its very start leaves less than a header. Anything longer is not to be overwritten.
bool holds_work(const std::string& path) {
  constexpr size_t kUsualHeaderBytes = 4096;
  try {
    return FileReader(path, true).next().has_value();
  } catch (const DataError&) {
    return std::filesystem::file_size(path) > kUsualHeaderBytes;
  }
}

}  // namespace

std::vector<std::string> all_inputs(const JobOptions& options) {
  std::vector<std::string> paths = options.inputs;
  paths.append_range(options.side_inputs);
  if (std::ranges::count(paths, "-") > 1) {
    throw UsageError(
        "two inputs are on standard input, such as both the model and the instances; name a file for one");
  }
  return paths;
}

Job::Job(JobOptions options)
    : options_(std::move(options)), file_(checked_output(options_), all_inputs(options_)) {
  if (file_.is_terminal())
    throw UsageError("a stream is binary: give -o FILE, or pipe it to dump-stream or another tool");
  if (options_.resume && file_.partial_path().empty())
    throw UsageError("--resume needs -o to name a regular file");
}

void Job::add_history(const std::vector<pb::Command>& commands) {
  const std::scoped_lock lock(mutex_);
  history_.append_range(commands);
}

pb::Header Job::make_header(Shard shard) const {
  pb::Header header;
  header.set_magic(std::string(kMagic));
  header.set_format_version(kFormatVersion);
  header.set_shard_index(shard.index);
  header.set_shard_count(shard.count);
  header.mutable_machine()->set_host(host_name());
  header.mutable_machine()->set_processor(processor_name());
  header.mutable_machine()->set_threads(options_.threads);
  header.mutable_commands()->Add(history_.begin(), history_.end());
  *header.add_commands() = options_.command;
  return header;
}

bool Job::begin(Shard shard, const std::function<void(const pb::Record&)>& visit_earlier) {
  const std::scoped_lock lock(mutex_);
  history_in_header_ = history_.size();
  const pb::Header header = make_header(shard);
  if (options_.resume && holds_work(file_.partial_path())) {
    continue_partial(header, visit_earlier);
    return true;
  }
  if (options_.resume && std::filesystem::exists(file_.path())) {
    earlier_path_ = file_.path();
    Reader finished({earlier_path_});
    check_same_run(finished.first_header(), header);
    while (const auto record = finished.next()) visit_earlier(*record);
    finished.throw_if_interrupted();
    return false;
  }
  writer_.emplace(file_, header);
  return true;
}

void Job::continue_partial(const pb::Header& header, const std::function<void(const pb::Record&)>& visit) {
  earlier_path_ = file_.partial_path();
  FileReader partial(earlier_path_, true);
  check_same_run(partial.next().value().header(), header);
  const std::optional<uint64_t> header_end = partial.frame_boundary();
  if (!header_end) refuse("it was compressed again; use filter-stream --salvage");
  uint64_t kept_bytes = *header_end;
  uint64_t kept_records = 0;
  std::optional<uint64_t> interim_at;
  std::set<std::string> references;
  std::vector<pb::Record> frame;
  for (auto record = partial.next(); record && !interim_at && !record->has_trailer() && !record->has_header();
       record = partial.next()) {
    frame.push_back(*std::move(record));
    if (const auto boundary = partial.frame_boundary()) {
      std::ranges::for_each(frame, visit);
      for (const pb::Record& kept : frame) references.insert(reference_of(kept));
      if (frame.back().checkpoint().has_interim()) interim_at = kept_bytes;
      kept_bytes = *boundary;
      if (!interim_at) kept_records += frame.size();
      frame.clear();
    }
  }
  file_.continue_from(kept_bytes);
  writer_.emplace(file_, kept_records, interim_at);
  for (const std::string& reference : references) writer_->note_written(reference);
}

void Job::check_same_run(const pb::Header& earlier, const pb::Header& now) const {
  const std::string changed = difference(earlier.commands(), now.commands());
  if (!changed.empty()) refuse("it was made from other input or options: " + changed);
  if (earlier.shard_index() != now.shard_index() || earlier.shard_count() != now.shard_count()) {
    refuse(fmt::format("it is shard {}/{}", earlier.shard_index(), earlier.shard_count()));
  }
}

void Job::finish(bool interrupted) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(finished_, true)) return;
  // Even a run stopped before its first input tells the next stage that this was no failure.
  if (interrupted && !writer_ && file_.partial_path().empty()) begin(options_.shard, {});
  if (!writer_) return;
  pb::Trailer trailer;
  trailer.set_interrupted(interrupted);
  trailer.mutable_commands()->Add(history_.begin() + static_cast<ptrdiff_t>(history_in_header_),
                                  history_.end());
  writer_->finish(std::move(trailer));
}

void Job::complete(const std::function<void()>& work) {
  try {
    work();
  } catch (const Interrupted&) {
    try {
      finish(true);
    } catch (const ReaderGone&) {  // the same signal stopped the reader
    }
    throw;
  }
  finish(false);
}

void Job::abandon() {
  try {
    finish(true);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the stream is then cut, as by a kill
  }
}

void Job::refuse(std::string_view reason) const {
  throw DataError("{}: cannot resume: {}; remove it to start again", earlier_path_, reason);
}

}  // namespace coppice::stream
