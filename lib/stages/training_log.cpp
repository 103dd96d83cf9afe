#include "stages/training_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/crc.hpp>
#include <boost/endian/buffers.hpp>
#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "core/text.h"
#include "stream/files.h"
#include "tensorboard.pb.h"

namespace coppice::stages {
namespace {

using Line = nlohmann::ordered_json;

template <class Buffer>
std::string bytes_of(const Buffer& buffer) {
  return {buffer.data(), buffer.data() + sizeof(buffer)};
}

// A TFRecord's fields are each followed by their CRC-32C, rotated and offset.
std::string with_checksum(const std::string& field) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
  crc.process_bytes(field.data(), field.size());
  return field +
         bytes_of(boost::endian::little_uint32_buf_t(std::rotr<uint32_t>(crc.checksum(), 15) + 0xA282EAD8));
}

std::string framed(const tensorboard::Event& event) {
  const std::string message = event.SerializeAsString();
  return with_checksum(bytes_of(boost::endian::little_uint64_buf_t(message.size()))) + with_checksum(message);
}

std::string event_of(const Line& line) {
  tensorboard::Event event;
  event.set_wall_time(line.value("wall_time", 0.0));
  event.set_step(line.value("epoch", 0));
  for (const auto& item : line.items()) {
    if (!item.value().is_number_float() || item.key() == "wall_time") continue;
    auto& value = *event.mutable_summary()->add_value();
    value.set_tag(item.key());
    value.set_simple_value(item.value().get<float>());
  }
  return framed(event);
}

void replace(const std::filesystem::path& path, std::string_view bytes) {
  stream::OutputFile file(path, {});
  file.write(bytes);
  file.commit();
}

void append(const std::filesystem::path& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::app | std::ios::binary) << bytes << std::flush))
    throw DataError("{}: cannot write: {}", path.string(), std::generic_category().message(errno));
}

}  // namespace

TrainingLog::TrainingLog(const std::filesystem::path& folder, const pb::Command& command, int first_epoch,
                         int last_epoch) {
  // TensorBoard reads a folder's files in order of name, which is then the order of training.
  const std::string run = fmt::format("{:08}-{:08x}", first_epoch,
                                      hash_bytes(fmt::to_string(fmt::join(command.settings(), "\n"))) >> 32);
  lines_path_ = folder / fmt::format("{}-{}.jsonl", command.tool(), run);
  events_path_ = folder / ("events.out.tfevents." + run);
  rewrite_up_to(last_epoch);
}

void TrainingLog::rewrite_up_to(int epoch) {
  tensorboard::Event version;
  version.set_file_version("brain.Event:2");
  std::string events = framed(version);
  std::string lines;
  std::ifstream earlier(lines_path_);
  for (std::string text; std::getline(earlier, text);) {
    const Line line = Line::parse(text, nullptr, /*allow_exceptions=*/false);  // a kill may have cut the last
    if (!line.is_object() || line.value("epoch", epoch + 1) > epoch) break;
    lines += text + '\n';
    events += event_of(line);
  }
  replace(lines_path_, lines);
  replace(events_path_, events);
  last_epoch_ = epoch;
}

void TrainingLog::add(const training::Checkpoint& checkpoint) {
  if (checkpoint.epoch <= last_epoch_) rewrite_up_to(checkpoint.epoch - 1);
  last_epoch_ = checkpoint.epoch;
  Line line{{"epoch", checkpoint.epoch},
            {"train_seed", checkpoint.seed},
            {"train_seconds", checkpoint.seconds},
            {"wall_time",
             std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count()}};
  for (const auto& [name, value] : checkpoint.metrics) line[name] = value;
  if (checkpoint.validation_score) line["validation_score"] = *checkpoint.validation_score;
  append(lines_path_, line.dump() + '\n');
  append(events_path_, event_of(line));
}

}  // namespace coppice::stages
