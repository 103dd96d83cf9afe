// Mapping stages whose input is instances.
#pragma once

#include <functional>

#include "core/errors.h"
#include "domains/domain.h"
#include "stream/map_stage.h"

namespace coppice::stages {

// Calls work(), and names the instance in any DataError that it throws.
template <class Work>
auto on_instance(const pb::Instance& instance, const Work& work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError("{}: {}", stream::describe(instance), error.what());
  }
}

inline void map_instances(stream::Job& job, const stream::Mapping& mapping) {
  stream::Reader reader(job.options().inputs);
  const auto accept = [&](const pb::Record& record) {
    reader.expect(record, {stream::Kind::kInstance});
    return true;
  };
  stream::map_records(job, stream::shard_of(reader, job, accept), mapping);
}

inline void map_each_instance(
    stream::Job& job,
    const std::function<void(const Domain&, const pb::Instance&, pb::Record& output)>& work) {
  map_instances(job, {[&](std::span<pb::Record> inputs) {
                  std::vector<pb::Record> outputs(1);
                  const pb::Instance& instance = inputs[0].instance();
                  on_instance(instance, [&] { work(find_domain(instance.domain()), instance, outputs[0]); });
                  return outputs;
                }});
}

}  // namespace coppice::stages
