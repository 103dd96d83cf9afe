#include "stages/instances.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

#include "core/errors.h"
#include "core/text.h"
#include "domains/domain.h"
#include "stream/map_stage.h"

namespace coppice::stages {
namespace {

constexpr size_t kLargestTextBytes = size_t{256} << 20;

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

// Writes instances 0 to count - 1, or the job's shard of them.
void write_instances(stream::Job& job, uint64_t count, const std::function<void(pb::Instance&)>& fill) {
  const auto work = [&](std::span<pb::Record> inputs) {
    std::vector<pb::Record> outputs(1);
    outputs[0].mutable_instance()->set_index(inputs[0].position());
    fill(*outputs[0].mutable_instance());
    return outputs;
  };
  stream::map_records(job, positions(job.options().shard, count), {work});
}

// Pipes have no extension, and are read as the first format.
std::pair<const Domain*, TextFormat> format_of(const std::string& path, const std::string& wanted) {
  const std::string extension = boost::to_lower_copy(std::filesystem::path(path).extension().string());
  std::string known;
  for (const Domain* domain : all_domains()) {
    for (const TextFormat& format : domain->text_formats()) {
      const bool by_extension = extension.empty() || std::ranges::count(format.extensions, extension) > 0;
      if (wanted.empty() ? by_extension : wanted == format.name) return {domain, format};
      for (const std::string& each : format.extensions) known += " " + each;
    }
  }
  throw UsageError("{}: the extension is not one of{}; give --format", path, known);
}

std::vector<NamedInstance> read_text(std::string bytes, const TextFormat& format) {
  if (bytes.starts_with("\x28\xB5\x2F\xFD"))
    throw DataError("wanted text, found a stream, which needs no import");
  const std::string text = decode_text(std::move(bytes));
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    throw DataError("line {}: a zero byte, so this is not plain text; save it as UTF-8",
                    split_lines(text.substr(0, zero + 1)).size());
  }
  std::vector<NamedInstance> instances = format.read(text);
  if (instances.empty()) throw DataError("the file is empty");
  return instances;
}

}  // namespace

void generate_instances(stream::Job& job, const GenerateOptions& options) {
  const Domain& domain = find_domain(options.domain);
  std::map<std::string, std::string> values;
  for (const GeneratorOption& option : domain.generator_options()) values[option.name] = option.default_value;
  for (const auto& [name, value] : options.domain_options) {
    if (value.empty()) continue;
    if (!values.contains(name)) throw UsageError("--{} is not an option of {}", name, domain.name());
    values[name] = value;
  }
  const Generator generator = domain.generator(values);
  for (const auto& [name, value] : values) job.add_setting(fmt::format("--{} {}", name, value));

  write_instances(job, options.count, [&](pb::Instance& instance) {
    Rng rng(job.seed(), instance.index());
    instance.set_domain(domain.name());
    instance.set_name(fmt::format("{}-{}-{}", domain.name(), job.seed(), instance.index()));
    instance.set_text(generator(rng));
  });
}

void import_instances(stream::Job& job, const std::string& format) {
  // Every file is read before anything is written, so a malformed one lets no part through.
  std::vector<std::pair<const Domain*, NamedInstance>> found;
  uint64_t hash = 0;
  for (const std::string& path : job.options().inputs) {
    const auto [domain, text_format] = format_of(path, format);
    stream::InputFile file(path);
    std::string bytes = file.read_all(kLargestTextBytes);
    hash = hash_bytes(bytes, hash);
    try {
      for (NamedInstance& instance : read_text(std::move(bytes), text_format))
        found.emplace_back(domain, std::move(instance));
    } catch (const DataError& error) {
      throw DataError("{}: {}", file.name(), error.what());
    }
  }
  job.add_setting(fmt::format("input {:016x}", hash));

  write_instances(job, found.size(), [&](pb::Instance& instance) {
    const auto& [domain, named] = found[instance.index()];
    instance.set_domain(domain->name());
    instance.set_name(named.name.empty() ? std::to_string(instance.index()) : named.name);
    instance.set_text(named.text);
  });
}

}  // namespace coppice::stages
