#include "stream/merge.h"

#include <sys/resource.h>

#include <deque>
#include <map>
#include <memory>
#include <queue>

#include "core/errors.h"

namespace coppice::stream {
namespace {

// One shard's records: those held in memory, or the rest of an open file.
struct Part {
  pb::Header header;
  std::string name;
  std::deque<pb::Record> held;
  std::unique_ptr<FileReader> file;
};

class Merger {
 public:
  explicit Merger(const std::vector<std::string>& paths) {
    rlimit open_files{};  // a job array can have more shards than the usual soft limit
    getrlimit(RLIMIT_NOFILE, &open_files);
    open_files.rlim_cur = open_files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &open_files);

    for (const std::string& path : paths) {
      auto file = std::make_unique<FileReader>(path, false);
      add_part(file->next().value().header(), file->name()).file = std::move(file);
    }
    // Any missing shard can only be further into one of the files.
    std::vector<Part*> first_parts;
    first_parts.reserve(parts_.size());
    for (auto& [index, part] : parts_) first_parts.push_back(&part);
    for (Part* part : first_parts) {
      if (parts_.size() < count_) hold_whole_file(*part);
    }
    for (uint64_t index = 0; index < count_; ++index) {
      if (!parts_.contains(index)) throw DataError("cannot merge: shard {}/{} is missing", index, count_);
    }
    for (auto& [index, part] : parts_) advance(index);
  }

  std::optional<pb::Record> next() {
    if (order_.empty()) return std::nullopt;
    const uint64_t index = order_.top().second;
    order_.pop();
    std::deque<pb::Record>& held = parts_.at(index).held;
    pb::Record record = std::move(held.front());
    held.pop_front();
    advance(index);
    return record;
  }

  std::vector<pb::Command> history() const {
    const auto& commands = parts_.at(0).header.commands();
    return {commands.begin(), commands.end()};
  }

 private:
  Part& add_part(const pb::Header& header, const std::string& name) {
    const uint64_t count = std::max<uint64_t>(header.shard_count(), 1);
    if (!parts_.empty()) {
      const Part& other = parts_.begin()->second;
      if (count != count_) {
        throw DataError("{}: cannot merge: it is one of {} shards, and {} is one of {}", name, count,
                        other.name, count_);
      }
      check_same_commands(header.commands(), other.header.commands(), name);
    }
    count_ = count;
    const auto [part, is_new] = parts_.try_emplace(header.shard_index(), Part{header, name, {}, nullptr});
    if (!is_new) {
      throw DataError("{}: cannot merge: shard {}/{} is repeated; {} holds it too", name, part->first, count,
                      part->second.name);
    }
    return part->second;
  }

  static void check_same_commands(const Commands& these, const Commands& others, const std::string& name) {
    const std::string changed = difference(these, others);
    if (!changed.empty())
      throw DataError("{}: cannot merge: unlike the other shards, it was made with {}", name, changed);
  }

  // Reads one more record into the part. A header starts another part, which is returned.
  Part* read_into(Part& part, FileReader& file) {
    std::optional<pb::Record> record = file.next();
    if (!record) return nullptr;
    if (record->has_header()) return &add_part(record->header(), file.name());
    if (record->trailer().interrupted()) {
      throw Interrupted(fmt::format("{}: shard {} stopped with work left; resume it first", file.name(),
                                    part.header.shard_index()));
    }
    if (record->has_trailer()) {
      if (!first_trailer_) first_trailer_ = record->trailer();
      check_same_commands(record->trailer().commands(), first_trailer_->commands(), file.name());
    } else if (Shard{part.header.shard_index(), count_}.holds(record->position())) {
      part.held.push_back(*std::move(record));
    } else {
      throw DataError("{}: cannot merge: it was made from several shards joined together", file.place());
    }
    return &part;
  }

  void hold_whole_file(Part& first) {
    const std::unique_ptr<FileReader> file = std::move(first.file);
    for (Part* part = &first; part != nullptr;) part = read_into(*part, *file);
  }

  void advance(uint64_t index) {
    Part& part = parts_.at(index);
    while (part.held.empty() && part.file) {
      if (read_into(part, *part.file) == nullptr) part.file.reset();
    }
    if (!part.held.empty()) order_.emplace(part.held.front().position(), index);
  }

  using Key = std::pair<uint64_t, uint64_t>;  // position, shard
  std::map<uint64_t, Part> parts_;
  uint64_t count_ = 0;
  std::optional<pb::Trailer> first_trailer_;
  std::priority_queue<Key, std::vector<Key>, std::greater<>> order_;
};

}  // namespace

Source merge_shards(Job& job) {
  const auto merger = std::make_shared<Merger>(job.options().inputs);
  job.add_history(merger->history());
  return {[merger] { return merger->next(); }, {}, std::nullopt};
}

}  // namespace coppice::stream
