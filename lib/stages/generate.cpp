#include "stages/instances.h"

#include "core/errors.h"
#include "domains/domain.h"
#include "stream/map_stage.h"

namespace coppice::stages {
namespace {

// Empty records at the positions that the shard holds.
stream::Source positions(Shard shard, uint64_t count) {
  auto next = [=, position = shard.index]() mutable -> std::optional<pb::Record> {
    if (position >= count) return std::nullopt;
    pb::Record record;
    record.set_position(std::exchange(position, position + shard.count));
    return record;
  };
  return {next, shard, (count + shard.count - 1 - shard.index) / shard.count, true};
}

}  // namespace

void write_instances(stream::Job& job, uint64_t count, size_t batch,
                     const std::function<void(pb::Instance&)>& fill) {
  const auto work = [&](std::span<pb::Record> inputs) {
    std::vector<pb::Record> outputs(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      outputs[i].mutable_instance()->set_index(inputs[i].position());
      fill(*outputs[i].mutable_instance());
    }
    return outputs;
  };
  stream::map_records(job, positions(job.options().shard, count), {work, batch});
}

void generate_instances(stream::Job& job, const GenerateOptions& options) {
  const Domain& domain = find_domain(options.domain);
  std::map<std::string, std::string> values;
  std::string known;
  for (const GeneratorOption& option : domain.generator_options()) {
    values[option.name] = option.default_value;
    known += " --" + option.name;
  }
  for (const auto& [name, value] : options.domain_options) {
    if (value.empty()) continue;
    if (!values.contains(name))
      throw UsageError("--{} is not an option of {}, which takes{}", name, domain.name(), known);
    values[name] = value;
  }
  const Generator generator = domain.generator(values);
  for (const auto& [name, value] : values) job.add_setting(fmt::format("--{} {}", name, value));

  write_instances(job, options.count, 1, [&](pb::Instance& instance) {
    Rng rng(job.seed(), instance.index());
    instance.set_domain(domain.name());
    instance.set_name(fmt::format("{}-{}-{}", domain.name(), job.seed(), instance.index()));
    instance.set_text(generator(rng));
  });
}

}  // namespace coppice::stages
