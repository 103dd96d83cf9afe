#include "stream/reader.h"

#include <algorithm>

#include "core/errors.h"
#include "core/stop.h"

namespace coppice::stream {

FileReader::FileReader(const std::string& path, bool salvage) : file_(path), salvage_(salvage) {
  if (file_.is_terminal())
    throw UsageError("{} is a terminal: name a .pbz file, or pipe a stream in", name());
}

std::optional<pb::Record> FileReader::next() {
  if (ended_) return std::nullopt;
  try {
    return parse_next();
  } catch (const FrameReader::Fault& fault) {
    ended_ = true;
    if (salvage_ && seen_header_) return std::nullopt;
    reject(fault.what());
  }
}

std::optional<pb::Record> FileReader::parse_next() {
  using Fault = FrameReader::Fault;
  const std::optional<std::string_view> bytes = frames_.next();
  if (!bytes) {
    if (in_segment_ || !seen_header_) throw Fault("it ends without a trailer");
    return std::nullopt;
  }
  pb::Record record;
  if (!record.ParseFromArray(bytes->data(), static_cast<int>(bytes->size())) ||
      record.body_case() == Kind::BODY_NOT_SET) {
    throw Fault("a message is not a Coppice record");
  }
  if (record.has_header()) {
    if (in_segment_ && !salvage_) throw Fault("a segment has no trailer before the next header");
    check_header(record.header());
    if (!record.header().commands().empty())
      writer_ = record.header().commands().rbegin()->tool() + " upstream";
    seen_header_ = in_segment_ = true;
    segment_records_ = 0;
  } else if (!in_segment_) {
    throw Fault("a record comes before any header");
  } else if (record.has_trailer()) {
    if (record.trailer().records() != segment_records_) {
      throw Fault(fmt::format("the trailer counts {} records, and there are {}", record.trailer().records(),
                              segment_records_));
    }
    in_segment_ = false;
  } else {
    ++records_;
    ++segment_records_;
  }
  return record;
}

void FileReader::check_header(const pb::Header& header) const {
  if (header.magic() != kMagic) throw FrameReader::Fault("a header is not Coppice's");
  if (header.format_version() > kFormatVersion) {
    throw DataError("{}: the stream has format version {}, and this Coppice reads up to {}; upgrade it",
                    name(), header.format_version(), kFormatVersion);
  }
  if (header.shard_index() >= std::max<uint64_t>(header.shard_count(), 1)) {
    throw FrameReader::Fault("a header's shard is out of range");
  }
}

void FileReader::reject(std::string_view cause) const {
  throw_if_stopped();  // the signal that cut the stream has reached this stage too
  if (frames_.bytes_read() == 0) {
    throw DataError("{}: zero bytes where a stream was expected; the stage upstream wrote nothing", name());
  }
  if (!seen_header_) {
    throw DataError(
        "{}: not a Coppice stream, or damaged at its start ({}); text files go through import-instances",
        name(), cause);
  }
  throw DataError(
      "{}, after record {}: the stream is cut or damaged ({}); check {}, or keep the whole records with "
      "filter-stream --salvage",
      name(), records_, cause, writer_);
}

std::string FileReader::place() const { return fmt::format("{}, record {}", name(), records_); }

Reader::Reader(std::vector<std::string> paths, bool salvage) : paths_(std::move(paths)), salvage_(salvage) {
  if (paths_.empty()) paths_.emplace_back("-");
  file_ = std::make_unique<FileReader>(paths_[0], salvage_);
  first_header_ = file_->next().value().header();
  note_commands(first_header_.commands());
}

std::optional<pb::Record> Reader::next() {
  for (;;) {
    std::optional<pb::Record> record = file_->next();
    if (!record) {
      if (next_path_ == paths_.size()) return std::nullopt;
      file_ = std::make_unique<FileReader>(paths_[next_path_++], salvage_);
    } else if (record->has_header()) {
      ++segments_;
      note_commands(record->header().commands());
    } else if (record->has_trailer()) {
      note_commands(record->trailer().commands());
      interrupted_ = interrupted_ || (record->trailer().interrupted() && !salvage_);
    } else {
      return record;
    }
  }
}

void Reader::expect(const pb::Record& record, std::initializer_list<Kind> wanted) const {
  if (std::ranges::find(wanted, record.body_case()) != wanted.end()) return;
  std::string names;
  for (const Kind kind : wanted) {
    if (kind != Kind::kTrainingSet) names += (names.empty() ? "" : " or ") + describe_kind(kind);
  }
  throw DataError("{}: wanted {}, found {}", place(), names, describe_kind(record.body_case()));
}

void Reader::throw_if_interrupted() const {
  if (interrupted_) throw Interrupted("the stage upstream stopped with work left");
}

void Reader::note_commands(const Commands& commands) {
  for (const pb::Command& command : commands) {
    if (known_commands_.insert(command.SerializeAsString()).second) commands_.push_back(command);
  }
}

}  // namespace coppice::stream
