#include "stages/text_formats.h"

#include <filesystem>

#include "core/shared_text.h"
#include "domains/json_text.h"

namespace coppice::stages {
namespace {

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
  const Json line = parse_json(item.entry.text);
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
  if (!entry.text.contains("\"shared\"")) return;
  const nlohmann::json line = parse_json(entry.text);
  if (line.contains("shared") && line["shared"].is_string()) share_text(line["shared"].get<std::string>());
}

}  // namespace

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

Format format_of(const std::string& path, const std::string& name) {
  // A stream gets as far as plain_text(), which says what it is.
  const bool is_any = !std::filesystem::path(path).has_extension() || has_extension(path, {".pbz"});
  std::string known;
  for (const Format& format : all_formats()) {
    const bool by_extension = is_any || has_extension(path, format.text.extensions);
    if (name.empty() ? by_extension : name == format.text.name) return format;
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

void Imported::complete(const Completer& completer) {
  try {
    completer(entry);
  } catch (const DataError& error) {
    fault = error.what();
  }
}

void Imported::parse() {
  throw_if_stopped();
  try {
    if (fault.empty())
      domain == nullptr ? parse_json_line(*this) : void(entry.text = domain->canonical(entry.text));
    if (!is_utf8(entry.name)) throw DataError("its title is not UTF-8; save the file as UTF-8");
  } catch (const DataError& error) {
    fault = error.what();
  }
  // What no text format could write back is no part of a name.
  entry.name = std::string(trim(plain_spaces(one_line(entry.name))));
}

}  // namespace coppice::stages
