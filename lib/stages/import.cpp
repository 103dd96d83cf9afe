#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <deque>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/shared_text.h"
#include "core/text.h"
#include "domains/domain.h"
#include "stages/instances.h"

namespace coppice::stages {
namespace {

constexpr size_t kLargestTextBytes = size_t{1} << 30;
constexpr size_t kMostSkipsListed = 20;
constexpr size_t kInstancesPerBatch = 256;

struct Imported {
  const Domain* domain;  // null until a line of JSON has named it
  Entry entry;
  std::string fault{};
};

std::vector<Entry> split_json_lines(std::string_view file) {
  const std::vector<std::string_view> lines = split_lines(file);
  std::vector<Entry> entries;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!is_blank(lines[i])) entries.push_back({i + 1, "", std::string(lines[i])});
  }
  return entries;
}

// An instance as dump-stream writes it, or a result that carries one.
void parse_json_line(Imported& item) {
  using Json = nlohmann::json;
  Json line;
  try {
    line = Json::parse(item.entry.text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw DataError("wanted one JSON object a line: {:.160}", valid_utf8(cause.substr(cause.find(": ") + 2)));
  }
  const Json* object = &line;
  for (const char* key : {"solution", "instance"}) {
    if (object->contains(key)) object = &object->at(key);
  }
  if (object->contains("name") && !object->at("name").is_null()) {
    const Json& name = object->at("name");
    if (name.is_structured()) throw DataError("\"name\" is not a string");
    item.entry.name = name.is_string() ? name.get<std::string>() : name.dump();
  }
  const auto field = [&](const char* key) {
    if (!object->contains(key) || !object->at(key).is_string())
      throw DataError("wanted an object with the string \"{}\"", key);
    return object->at(key).get<std::string>();
  };
  item.domain = &find_domain(field("domain"));
  item.entry.text = item.domain->canonical(plain_spaces(field("text")));
}

// A shared text must be known before the lines that use it are read, which happens in any order.
void share_from_json_line(Entry& entry) {
  if (entry.text.find("\"shared\"") == std::string::npos) return;
  const auto line = nlohmann::json::parse(entry.text, nullptr, /*allow_exceptions=*/false);
  if (line.contains("shared") && line["shared"].is_string()) share_text(line["shared"].get<std::string>());
}

struct Format {
  const Domain* domain;  // null for JSON lines, which hold any
  TextFormat text;
};

std::vector<Format> all_formats() {
  std::vector<Format> formats;
  for (const Domain* domain : all_domains()) {
    for (TextFormat& format : domain->text_formats()) formats.push_back({domain, std::move(format)});
  }
  formats.push_back(
      {nullptr,
       {"jsonl", {".jsonl", ".ndjson"}, split_json_lines, [](const ImportContext& /*context*/) -> Completer {
          return share_from_json_line;
        }}});
  return formats;
}

// Pipes have no extension, and are read as the first format.
Format format_of(const std::string& path, const std::string& wanted) {
  const std::string extension = boost::to_lower_copy(std::filesystem::path(path).extension().string());
  std::string known;
  for (const Format& format : all_formats()) {
    const bool by_extension = extension.empty() || std::ranges::count(format.text.extensions, extension) > 0;
    if (wanted.empty() ? by_extension : wanted == format.text.name) return format;
    for (const std::string& each : format.text.extensions) known += " " + each;
  }
  throw UsageError("{}: the extension is not one of{}; give --format", path, known);
}

std::string plain_text(std::string bytes) {
  if (bytes.starts_with("\x28\xB5\x2F\xFD"))
    throw DataError("wanted text, found a stream, which needs no import");
  std::string text = plain_spaces(decode_text(std::move(bytes)));
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    throw DataError("line {}: a zero byte, so this is not plain text; save it as UTF-8",
                    split_lines(text.substr(0, zero + 1)).size());
  }
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) throw DataError("the file is empty");
  return text;
}

void parse(Imported& item) {
  throw_if_stopped();
  std::string& name = item.entry.name;
  try {
    if (item.fault.empty())
      item.domain == nullptr ? parse_json_line(item)
                             : void(item.entry.text = item.domain->canonical(item.entry.text));
    if (!is_utf8(name)) throw DataError("its title is not UTF-8; save the file as UTF-8");
  } catch (const DataError& error) {
    item.fault = error.what();
  }
  // What no text format could write back is no part of a name.
  name = std::string(trim(plain_spaces(one_line(name))));
}

// Every file is read before anything is written, so a malformed one lets no part through.
class Importer {
 public:
  Importer(stream::Job& job, const ImportOptions& options)
      : options_(options), threads_(job.options().threads), notices_(job.options().command.tool(), false) {
    uint64_t hash = 0;
    for (const std::string& path : job.options().inputs) {
      const Format format = format_of(path, options.format);
      stream::InputFile file(path);
      std::string bytes = file.read_all(kLargestTextBytes);
      hash = hash_bytes(bytes, hash);
      const size_t first = items.size();
      try {
        for (Entry& entry : format.text.split(plain_text(std::move(bytes))))
          items.push_back({format.domain, std::move(entry)});
      } catch (const DataError& error) {
        throw DataError("{}: {}", file.name(), error.what());
      }
      complete(format.text, path, first, hash);
      threads_.for_each(items.size() - first, [&](size_t i) { parse(items[first + i]); });
      for (size_t i = first; i < items.size(); ++i) report_fault(file.name(), items[i], i - first + 1);
    }
    job.add_setting(fmt::format("input {:016x}", hash));
    if (skipped_ > 0)
      notices_.log(fmt::format("skipped {} of {} instances as malformed", skipped_, items.size()));
    // Named before any is left out, so that a name still gives the place in the files.
    for (size_t i = 0; i < items.size(); ++i) {
      if (items[i].entry.name.empty()) items[i].entry.name = std::to_string(i);
    }
    std::erase_if(items, [](const Imported& item) { return !item.fault.empty(); });
  }

  std::deque<Imported> items;

 private:
  void complete(const TextFormat& format, const std::string& path, size_t first, uint64_t& hash) {
    if (!format.completer) return;
    const auto read = [&](const std::string& other) {
      std::string bytes = stream::InputFile(other).read_all(kLargestTextBytes);
      hash = hash_bytes(bytes, hash);
      return plain_text(std::move(bytes));
    };
    const Completer completer = format.completer({path, options_.goal, read});
    for (size_t i = first; i < items.size(); ++i) {
      try {
        completer(items[i].entry);
      } catch (const DataError& error) {
        items[i].fault = error.what();
      }
    }
  }

  void report_fault(const std::string& file, const Imported& item, size_t number) {
    if (item.fault.empty()) return;
    const std::string& name = item.entry.name;
    const std::string message = fmt::format(
        "{}: line {}, instance {}: {}", file, item.entry.line,
        name.empty() ? fmt::format("number {}", number) : fmt::format("'{:.100}'", name), item.fault);
    if (!options_.skip_invalid) throw DataError("{}", message);
    if (++skipped_ <= kMostSkipsListed) notices_.log(one_line(message));
  }

  const ImportOptions& options_;
  Threads threads_;
  Progress notices_;  // never quiet, since they tell of data left out
  size_t skipped_ = 0;
};

}  // namespace

std::vector<std::string> import_formats() {
  std::vector<std::string> names;
  for (const Format& format : all_formats()) names.push_back(format.text.name);
  return names;
}

void import_instances(stream::Job& job, const ImportOptions& options) {
  std::deque<Imported> items = std::move(Importer(job, options).items);
  write_instances(job, items.size(), kInstancesPerBatch, [&](pb::Instance& instance) {
    Imported& item = items[instance.index()];
    instance.set_domain(item.domain->name());
    instance.set_name(std::move(item.entry.name));
    instance.set_text(std::move(item.entry.text));
  });
}

}  // namespace coppice::stages
