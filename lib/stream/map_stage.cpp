#include "stream/map_stage.h"

#include <algorithm>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/text.h"

namespace coppice::stream {
namespace {

// What an input record has in common with the outputs made from it.
uint64_t origin(const pb::Record& record, const Source& source) {
  if (source.positions_only) return record.position();
  if (const pb::Instance* instance = instance_of(record)) {
    return hash_bytes(instance->SerializeAsString(), record.position());
  }
  uint64_t hash = hash_bytes(record.training_set().SerializeAsString(), record.position());
  for (const auto& tensor : record.checkpoint().weights())
    hash = hash_bytes(tensor.SerializeAsString(), hash);
  return hash;
}

}  // namespace

Source shard_of(Reader& reader, Job& job, std::function<bool(const pb::Record&)> accept) {
  job.add_history(reader.commands());
  // One shard as the input stays a shard of the same whole, so its outputs can be merged later.
  const pb::Header& header = reader.first_header();
  const Shard own = job.options().shard;
  const bool inherits = own.count == 1 && reader.files() == 1 && header.shard_count() > 1;
  auto next = [&reader, &job, accept = std::move(accept), inherits, own, after = uint64_t{0},
               commands = reader.commands().size()]() mutable -> std::optional<pb::Record> {
    while (auto record = reader.next()) {
      const uint64_t position = inherits && reader.in_first_segment() ? record->position() : after;
      after = position + 1;
      if (!own.holds(position) || !accept(*record)) continue;
      record->set_position(position);
      return record;
    }
    job.add_history({reader.commands().begin() + static_cast<ptrdiff_t>(commands), reader.commands().end()});
    commands = reader.commands().size();
    reader.throw_if_interrupted();
    return std::nullopt;
  };
  return {std::move(next), inherits ? Shard{header.shard_index(), header.shard_count()} : own, std::nullopt};
}

void map_records(Job& job, const Source& source, const Mapping& mapping) {
  std::vector<uint64_t> earlier;
  const bool unfinished =
      job.begin(source.shard, [&](const pb::Record& record) { earlier.push_back(origin(record, source)); });

  // Skip the inputs that are done. If only some outputs of the last are there, it is worked again.
  const size_t fan_out = mapping.outputs_per_input;
  size_t outputs_to_drop = earlier.size() % fan_out;
  std::vector<pb::Record> batch;
  for (size_t first = 0; first < earlier.size(); first += fan_out) {
    std::optional<pb::Record> input = source.next();
    if (!input || origin(*input, source) != earlier[first]) job.refuse("it was made from other input");
    if (first + fan_out > earlier.size()) batch.push_back(*std::move(input));
  }
  if (!unfinished) {
    if (source.next()) job.refuse("it was made from shorter input");
    return;
  }

  // A source that throws ends the batch first, so that the records before the fault are not lost.
  HeldError source_error;
  bool ended = false;
  // Where much output waits behind a slow instance or a slow reader, the threads let it all go before reading
  // on.
  constexpr size_t kMostWaitingBytes = 64 << 20;
  std::atomic<size_t> waiting_bytes = 0;
  const auto read = [&]() -> std::optional<std::vector<pb::Record>> {
    if (waiting_bytes > kMostWaitingBytes * job.options().threads) return std::nullopt;
    const bool is_whole = source_error.attempt([&] {
      while (!ended && batch.size() < mapping.batch) {
        std::optional<pb::Record> record = source.next();
        ended = !record;
        if (record) batch.push_back(*std::move(record));
      }
    });
    ended = ended || !is_whole;
    if (batch.empty()) return std::nullopt;
    throw_if_stopped();
    return std::exchange(batch, {});
  };
  const auto work = [&](std::vector<pb::Record> inputs) {
    std::vector<uint64_t> positions;
    positions.reserve(inputs.size());
    for (const pb::Record& input : inputs) positions.push_back(input.position());
    std::vector<Encoded> encoded;
    for (pb::Record& output : mapping.work(inputs)) {
      output.set_position(positions.at(encoded.size() / fan_out));
      waiting_bytes += encoded.emplace_back(encode(output)).bytes.size();
    }
    return encoded;
  };
  Progress progress(job.options().command.tool(), job.options().quiet);
  uint64_t done = earlier.size() / fan_out;
  const auto write = [&](const std::vector<Encoded>& encoded) {
    for (size_t i = std::exchange(outputs_to_drop, 0); i < encoded.size(); ++i)
      job.writer().write_encoded(encoded[i]);
    for (const Encoded& each : encoded) waiting_bytes -= each.bytes.size();
    done += encoded.size() / fan_out;
    if (!progress.due()) return;
    std::optional<double> fraction;
    if (source.count) fraction = static_cast<double>(done) / static_cast<double>(*source.count);
    progress.show(fmt::format("{} done", done), fraction);
  };
  Threads threads(job.options().threads);
  while (!ended) threads.map_in_order(read, work, write);
  source_error.throw_if_any();
}

Mapping copy_records() {
  const auto copy = [](std::span<pb::Record> records) {
    return std::vector(std::make_move_iterator(records.begin()), std::make_move_iterator(records.end()));
  };
  return {copy};
}

}  // namespace coppice::stream
