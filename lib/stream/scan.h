// Reading a stream with every thread, for the tools that write text.
#pragma once

#include <span>
#include <vector>

#include "core/errors.h"
#include "core/parallel.h"
#include "stream/reader.h"

namespace coppice::stream {

// Calls examine(raw record) on any thread, and then collect() on batches of what it gives, in the stream's
// order. The error thrown is that of the earliest record.
template <class Examine, class Collect>
void scan(Reader& reader, Threads& threads, const Examine& examine, const Collect& collect) {
  constexpr size_t kBytesPerBatch = 32 << 10;
  constexpr size_t kBatchesPerThread = 4;
  struct Examined {
    std::vector<std::invoke_result_t<Examine, RawRecord>> items;
    HeldError error;
  };
  HeldError read_error;
  bool ended = false;
  // A batch ends with its frame, so that no record waits for a slow stage upstream.
  const auto read = [&]() -> std::optional<std::vector<RawRecord>> {
    std::vector<RawRecord> batch;
    const bool is_whole = read_error.attempt([&] {
      throw_if_stopped();
      for (size_t bytes = 0; !ended && bytes < kBytesPerBatch && (batch.empty() || !reader.at_frame_end());) {
        std::optional<RawRecord> raw = reader.next_raw();
        ended = !raw;
        if (raw) bytes += batch.emplace_back(*std::move(raw)).bytes.size();
      }
    });
    ended = ended || !is_whole;
    return batch.empty() ? std::nullopt : std::optional(std::move(batch));
  };
  const auto work = [&](std::vector<RawRecord> batch) {
    Examined examined;
    examined.items.reserve(batch.size());
    examined.error.attempt([&] {
      for (RawRecord& raw : batch) examined.items.push_back(examine(std::move(raw)));
    });
    return examined;
  };
  const auto write = [&](Examined examined) {
    collect(std::span(examined.items));
    examined.error.throw_if_any();
  };
  threads.map_in_order(read, work, write, kBatchesPerThread);
  read_error.throw_if_any();
}

// Runs the work, and puts the record's place and instance in front of any DataError.
template <class Work>
auto at_place(const RawRecord& raw, const pb::Record& record, const Work& work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError("{}, {}: {}", raw.place(), describe(*instance_of(record)), error.what());
  }
}

// Calls work(instance) on any thread, and collect() on what it gives, in order. There must be an instance.
template <class Work, class Collect>
void scan_instances(Reader& reader, Threads& threads, const Work& work, const Collect& collect) {
  bool found = false;
  threads.map_in_order([&] { return reader.next_raw(); },
                       [&](const RawRecord& raw) {
                         const pb::Record record = raw.parse({Kind::kInstance});
                         return at_place(raw, record, [&] { return work(record.instance()); });
                       },
                       [&](const auto& result) {
                         found = true;
                         collect(result);
                       });
  reader.throw_if_interrupted();
  if (!found) throw DataError("{}: there are no instances; pipe some in from gen-instances", reader.name());
}

}  // namespace coppice::stream
