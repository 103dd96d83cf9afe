// A checksum or a length would turn away nearly every change to a real stream. So an input may also be the
// bytes inside the frames, or one record in protobuf's text format.
#include <google/protobuf/text_format.h>
#include <zstd.h>

#include "core/text.h"
#include "fuzz/targets.h"
#include "nn/guides.h"
#include "planning/agent.h"
#include "report/check.h"
#include "report/contents.h"
#include "report/dot.h"
#include "report/json.h"
#include "report/picture.h"
#include "report/rows.h"
#include "stages/expand.h"
#include "stages/messages.h"

namespace coppice::fuzz {
namespace {

using google::protobuf::TextFormat;

constexpr size_t kLargestSeed = 16 << 10;

std::string text_of(const google::protobuf::Message& message) {
  std::string text;
  TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  if (!printer.PrintToString(message, &text)) throw std::logic_error("a seed cannot be printed");
  return text;
}

// By way of its bytes, as it would come from a stream.
template <class Message>
Message from_text(std::string_view text) {
  Message message;
  if (!is_utf8(text) || !TextFormat::ParseFromString(std::string(text), &message) ||
      !message.ParseFromString(message.SerializeAsString()))
    throw DataError("the text is no message");
  return message;
}

std::string compressed(std::string_view plain) {
  std::string frame(ZSTD_compressBound(plain.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1));
  return frame;
}

std::string decompressed(std::string_view frames) {
  std::string plain(kLargestSeed, '\0');
  const size_t size = ZSTD_decompress(plain.data(), plain.size(), frames.data(), frames.size());
  return plain.substr(0, ZSTD_isError(size) != 0 ? 0 : size);
}

// What the tools do with a record. Each use comes to it unchecked by the others.
void use(const pb::Record& record) {
  static stream::OutputFile nowhere("/dev/null", {});
  const auto attempt = [](const auto& work) {
    try {
      work();
    } catch (const DataError&) {
    }
  };
  if (record.body_case() <= stream::Kind::kTrailer) return;  // the reader gives out only data
  require(is_utf8(report::json_line(record)), "JSON is text");
  if (record.has_checkpoint()) stages::read_message(record.checkpoint());
  const pb::Instance* instance = stream::instance_of(record);
  if (instance == nullptr) return;
  const Domain& domain = find_domain(instance->domain());
  attempt([&] { report::draw(record); });
  attempt([&] { domain.write({instance->name(), instance->text(), stream::plan_of(record), true}); });
  if (record.has_instance()) return;
  attempt([&] {
    report::result_of(record, std::nullopt, true);
    record.has_episode() ? void(report::check_episode(record.episode()))
                         : report::check_solution(*stream::solution_of(record));
    report::row_of(record, true).dump();
  });
  if (record.has_solution()) return;
  attempt([&] { report::DotWriter(nowhere, std::nullopt).add(record); });
  attempt([&] {
    record.has_tree()
        ? stages::read_message(record.tree()).set_board(domain.features(instance->text()))
        : void(stages::read_message(record.episode(), domain.episode_shape(), domain.view(instance->text())));
  });
}

// The first byte says what follows: a file, its plain bytes, or a record's text.
void read_stream(std::string_view bytes) {
  const std::string_view rest = bytes.substr(std::min<size_t>(bytes.size(), 1));
  if (bytes.starts_with('t')) return use(from_text<pb::Record>(rest));
  const std::string path = bytes.starts_with('z') ? file_of(rest) : file_of(compressed(rest));
  stream::Reader salvaging({path}, true);
  report::contents_text(report::describe_contents(salvaging));
  stream::Reader reader({path});
  while (const auto raw = reader.next_raw()) report::json_line(raw->parse({}));
}

std::vector<std::string> stream_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& path : fixture_paths()) {
    const std::string bytes = stream::InputFile(path).read_all(1 << 20);
    if (const std::string plain = decompressed(bytes); !plain.empty())
      seeds.insert(seeds.end(), {'z' + bytes, 'p' + plain});
  }
  for (const pb::Record& record : fixture_records()) {
    if (stream::instance_of(record) != nullptr) seeds.push_back('t' + text_of(record));
  }
  return seeds;
}

const std::string& instance_of(const Domain& domain) {
  static const std::map<std::string, std::string> texts = [] {
    std::map<std::string, std::string> first;
    for (const pb::Record& record : fixture_records()) {
      if (record.has_instance()) first.emplace(record.instance().domain(), record.instance().text());
    }
    return first;
  }();
  return texts.at(domain.name());
}

// The values of a tensor repeat until it is full, so that changes go to its description.
void load_checkpoint(std::string_view text) {
  constexpr uint64_t kMostValues = 1 << 16;
  auto message = from_text<pb::Checkpoint>(text);
  for (pb::Tensor& tensor : *message.mutable_weights()) {
    const uint64_t size = std::min(uint64_t{tensor.rows()} * tensor.columns(), kMostValues);
    for (int i = 0; !tensor.values().empty() && std::cmp_less(tensor.values_size(), size); ++i)
      tensor.add_values(tensor.values(i));
  }
  const nn::Model model = stages::read_message(message).model;
  const Domain& domain = find_domain(model.domain);
  const std::string& instance = instance_of(domain);
  const search::Settings brief{.limits = {.expansions = 2, .run_bytes = 0}};
  if (model.network == nn::kBoundNetwork) {
    domain.solve(instance, {.learned = nn::make_bound(model)}, brief, {});
  } else if (std::ranges::contains(nn::kGuideNames, model.network)) {
    domain.solve(instance, {}, brief, nn::make_guides(model, "cpu"));
  } else {
    const planning::Agent agent(model);
    stages::check_shape(model, domain);
    planning::PlaySettings settings = agent.settings();
    settings.budget = {5, 5};
    settings.max_steps = 2;
    settings.sample = message.epoch() % 2 == 0;
    const std::vector<planning::EpisodeRequest> requests{{instance, 1}};
    domain.replay(instance, domain.play(requests, settings)[0].plan);
  }
}

std::vector<std::string> checkpoint_seeds() {
  std::vector<std::string> seeds;
  for (pb::Record& record : fixture_records()) {
    if (!record.has_checkpoint()) continue;
    pb::Checkpoint& checkpoint = *record.mutable_checkpoint();
    checkpoint.clear_optimiser();
    if (checkpoint.has_interim()) checkpoint.mutable_interim()->clear_losses();
    for (pb::Tensor& tensor : *checkpoint.mutable_weights()) tensor.mutable_values()->Truncate(1);
    seeds.push_back(text_of(checkpoint));
  }
  return seeds;
}

}  // namespace

Target stream_target() { return {"stream", read_stream, stream_seeds}; }
Target checkpoint_target() { return {"checkpoint", load_checkpoint, checkpoint_seeds}; }

}  // namespace coppice::fuzz
