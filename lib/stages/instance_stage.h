// Mapping stages whose input is instances.
#pragma once

#include <functional>

#include "domains/domain.h"
#include "stages/messages.h"
#include "stream/map_stage.h"

namespace coppice::stages {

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
