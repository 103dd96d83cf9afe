#include "stream/reader.h"

#include <algorithm>

#include "core/errors.h"
#include "core/shared_text.h"
#include "core/stop.h"

namespace coppice::stream {
namespace {

// Whether the message's first field is the body of a data record, as it is when protobuf wrote it.
bool opens_with_data(std::string_view message) {
  const int field = message.empty() ? 0 : static_cast<uint8_t>(message[0]) >> 3;
  return field >= pb::Record::kInstanceFieldNumber && field <= pb::Record::kTrainingSetFieldNumber;
}

[[noreturn]] void reject_kind(const std::string& place, Kind found, std::initializer_list<Kind> wanted) {
  std::string names;
  for (const Kind kind : wanted) {
    if (kind != Kind::kTrainingSet) names += (names.empty() ? "" : " or ") + describe_kind(kind);
  }
  const bool is_model = found == Kind::kCheckpoint || found == Kind::kTrainingSet;
  throw DataError("{}: wanted {}, found {}{}", place, names, describe_kind(found),
                  is_model ? "; a model goes after --model" : "");
}

}  // namespace

std::string RawRecord::place() const { return fmt::format("{}, record {}", *file, number); }

pb::Record RawRecord::parse(std::initializer_list<Kind> wanted) const {
  pb::Record record;
  if (!record.ParseFromString(bytes) || record.body_case() <= Kind::kTrailer)
    throw DataError("{}: the stream is damaged (a message is not a Coppice record)", place());
  if (wanted.size() > 0 && !std::ranges::contains(wanted, record.body_case()))
    reject_kind(place(), record.body_case(), wanted);
  return record;
}

FileReader::FileReader(const std::string& path, bool salvage) : file_(path), salvage_(salvage) {
  if (file_.is_terminal())
    throw UsageError("{} is a terminal: name a .pbz file, or pipe a stream in", name());
}

std::optional<pb::Record> FileReader::next(RawRecord* raw) {
  if (ended_) return std::nullopt;
  try {
    return parse_next(raw);
  } catch (const FrameReader::Fault& fault) {
    ended_ = true;
    if (salvage_ && seen_header_) return std::nullopt;
    reject(fault.what());
  }
}

std::optional<pb::Record> FileReader::parse_next(RawRecord* raw) {
  using Fault = FrameReader::Fault;
  const std::optional<std::string_view> bytes = frames_.next();
  if (!bytes) {
    if (in_segment_ || !seen_header_) throw Fault("it ends without a trailer");
    return std::nullopt;
  }
  pb::Record record;
  const bool deferred = raw != nullptr && opens_with_data(*bytes);
  if (!deferred && (!record.ParseFromArray(bytes->data(), static_cast<int>(bytes->size())) ||
                    record.body_case() == Kind::BODY_NOT_SET)) {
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
    // Only a raw record keeps it. A writer puts it back where its own segment needs it.
    if (!record.shared().empty()) share_text(std::exchange(*record.mutable_shared(), {}));
    ++records_;
    ++segment_records_;
    if (raw != nullptr) *raw = {std::string(*bytes), shared_name_, records_};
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
  note_commands(headers_.emplace_back(file_->next().value().header()).commands());
}

std::optional<RawRecord> Reader::next_raw() {
  RawRecord raw{};
  return next_data(&raw) ? std::optional(std::move(raw)) : std::nullopt;
}

std::optional<pb::Record> Reader::next_data(RawRecord* raw) {
  for (;;) {
    std::optional<pb::Record> record = file_->next(raw);
    if (!record) {
      if (next_path_ == paths_.size()) return std::nullopt;
      file_ = std::make_unique<FileReader>(paths_[next_path_++], salvage_);
    } else if (record->has_header()) {
      note_commands(record->header().commands());
      record->mutable_header()->clear_commands();
      headers_.push_back(record->header());
    } else if (record->has_trailer()) {
      note_commands(record->trailer().commands());
      interrupted_ = interrupted_ || (record->trailer().interrupted() && !salvage_);
    } else {
      return record;
    }
  }
}

void Reader::expect(const pb::Record& record, std::initializer_list<Kind> wanted) const {
  if (!std::ranges::contains(wanted, record.body_case())) reject_kind(place(), record.body_case(), wanted);
}

void Reader::throw_if_interrupted() const {
  if (interrupted_) throw Interrupted(fmt::format("{}: the stage upstream stopped with work left", name()));
}

void Reader::note_commands(const Commands& commands) {
  for (const pb::Command& command : commands) {
    if (known_commands_.insert(command.SerializeAsString()).second) commands_.push_back(command);
  }
}

}  // namespace coppice::stream
