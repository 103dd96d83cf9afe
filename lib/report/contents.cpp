#include "report/contents.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "core/distinct.h"
#include "core/stop.h"
#include "core/text.h"

namespace coppice::report {
namespace {

using Counts = std::map<std::string, uint64_t>;

Row describe(const pb::Checkpoint& checkpoint) {
  uint64_t parameters = 0;
  for (const pb::Tensor& tensor : checkpoint.weights()) parameters += tensor.values_size();
  return {
      {"network", checkpoint.network()},
      {"parameters", parameters},
      {"train_seed", checkpoint.train_seed()},
      {"epoch", checkpoint.epoch()},
      {"train_seconds", checkpoint.train_seconds()},
      {"validation_score", checkpoint.has_validation_score() ? Row(checkpoint.validation_score()) : Row()}};
}

void add_provenance(Row& contents, const stream::Reader& reader) {
  const auto note = [&](const char* key, const Row& value) {
    if (!std::ranges::contains(contents[key], value)) contents[key].push_back(value);
  };
  contents["segments"] = reader.headers().size();
  contents["interrupted"] = reader.interrupted();
  for (const pb::Header& header : reader.headers()) {
    note("format_versions", header.format_version());
    if (header.shard_count() > 1)
      note("shards", fmt::format("{}/{}", header.shard_index(), header.shard_count()));
    const pb::Machine& machine = header.machine();
    note("machines",
         fmt::format("{} ({}, {} threads)", machine.host(), machine.processor(), machine.threads()));
  }
  Row& commands = contents["commands"] = Row::array();
  for (const pb::Command& command : reader.commands())
    commands.push_back(
        {{"line", command_line(command)}, {"seed", command.seed()}, {"version", command.version()}});
}

}  // namespace

Row describe_contents(stream::Reader& reader) {
  std::map<std::string, Counts> counts;
  std::vector<uint64_t> hashes;
  uint64_t records = 0;
  uint64_t trained_on = 0;
  Row checkpoints = Row::array();
  while (const auto record = reader.next()) {
    throw_if_stopped();
    ++records;
    ++counts["types"][stream::kind_name(record->body_case())];
    trained_on += record->training_set().instance_hashes_size();
    if (record->has_checkpoint()) {
      ++counts["domains"][record->checkpoint().domain()];
      checkpoints.push_back(describe(record->checkpoint()));
    }
    const pb::Instance* instance = stream::instance_of(*record);
    if (instance == nullptr) continue;
    ++counts["domains"][instance->domain()];
    hashes.push_back(stream::content_hash(*instance));
    if (record->has_instance()) continue;
    ++counts["labels"][stream::label_of(*record)];
    ++counts["statuses"][stream::status_of(*record)];
  }
  Row contents{{"records", records}};
  for (const char* key : {"types", "domains", "labels", "statuses"}) {
    if (counts.contains(key)) contents[key] = counts[key];
  }
  keep_distinct(hashes);
  if (!hashes.empty()) contents["distinct_instances"] = hashes.size();
  if (trained_on > 0) contents["trained_on"] = trained_on;
  add_provenance(contents, reader);
  if (!checkpoints.empty()) contents["checkpoints"] = std::move(checkpoints);
  return contents;
}

std::string contents_text(const Row& contents) {
  std::string text;
  for (const auto& entry : contents.items()) {
    const Row& value = entry.value();
    if (entry.key() == "commands" || entry.key() == "checkpoints") continue;
    std::vector<std::string> parts;
    for (const auto& part : value.items()) {
      const std::string cell = plain_cell(part.value());
      parts.push_back(value.is_object() ? fmt::format("{} ({})", one_line(part.key()), cell) : cell);
    }
    text += fmt::format("{:<20}{}\n", boost::replace_all_copy(entry.key(), "_", " "), fmt::join(parts, ", "));
  }
  text += "\nMade by, oldest first:\n";
  for (const Row& command : contents["commands"]) {
    text += fmt::format("  {}  # Coppice {}, seed {}\n", plain_cell(command["line"]),
                        plain_cell(command["version"]), plain_cell(command["seed"]));
  }
  if (contents.contains("checkpoints"))
    text += '\n' + format_rows(contents["checkpoints"].get_ref<const Row::array_t&>(), "table");
  return text;
}

std::string command_line(const pb::Command& command) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./=:,+@%").contains(static_cast<char>(c));
  };
  std::string line = command.tool();
  for (const std::string& word : command.arguments()) {
    line += ' ' + (!word.empty() && std::ranges::all_of(word, is_plain)
                       ? word
                       : '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'');
  }
  return line;
}

}  // namespace coppice::report
