// Protobuf's own JSON writes 64-bit counts as strings, which jq cannot add, so this walks the fields itself.
#include "report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace coppice::report {
namespace {

using google::protobuf::Message;
using google::protobuf::Reflection;
using Field = google::protobuf::FieldDescriptor;

void append_fields(std::string& text, const Message& message);

template <class T>
void append_number(std::string& text, T value) {
  std::isfinite(value) ? void(text += fmt::to_string(value)) : void(text += "null");
}

// Item `i` of a repeated field, or with i < 0 a single field.
// NOLINTNEXTLINE(misc-no-recursion)
void append_value(std::string& text, const Message& m, const Reflection& r, const Field* f, int i) {
  switch (f->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return append_number(text, i < 0 ? r.GetInt32(m, f) : r.GetRepeatedInt32(m, f, i));
    case Field::CPPTYPE_INT64:
      return append_number(text, i < 0 ? r.GetInt64(m, f) : r.GetRepeatedInt64(m, f, i));
    case Field::CPPTYPE_UINT32:
      return append_number(text, i < 0 ? r.GetUInt32(m, f) : r.GetRepeatedUInt32(m, f, i));
    case Field::CPPTYPE_UINT64: {
      const uint64_t value = i < 0 ? r.GetUInt64(m, f) : r.GetRepeatedUInt64(m, f, i);
      // Hashes have more digits than a JSON reader keeps.
      text += f->type() == Field::TYPE_FIXED64 ? fmt::format("\"{:016x}\"", value) : std::to_string(value);
      return;
    }
    case Field::CPPTYPE_DOUBLE:
      return append_number(text, i < 0 ? r.GetDouble(m, f) : r.GetRepeatedDouble(m, f, i));
    case Field::CPPTYPE_FLOAT:
      return append_number(text, i < 0 ? r.GetFloat(m, f) : r.GetRepeatedFloat(m, f, i));
    case Field::CPPTYPE_BOOL:
      text += (i < 0 ? r.GetBool(m, f) : r.GetRepeatedBool(m, f, i)) ? "true" : "false";
      return;
    case Field::CPPTYPE_ENUM:
      ((text += '"') += (i < 0 ? r.GetEnum(m, f) : r.GetRepeatedEnum(m, f, i))->name()) += '"';
      return;
    case Field::CPPTYPE_STRING:
      text += nlohmann::json(i < 0 ? r.GetString(m, f) : r.GetRepeatedString(m, f, i)).dump();
      return;
    case Field::CPPTYPE_MESSAGE:
      text += '{';
      return append_fields(text, i < 0 ? r.GetMessage(m, f) : r.GetRepeatedMessage(m, f, i));
  }
}

// Replaces the comma after the last item, if there is one.
void close(std::string& text, char bracket) {
  text.back() == ',' ? void(text.back() = bracket) : void(text += bracket);
}

// In order of keys, since protobuf's own order changes from run to run.
void append_map(std::string& text, const Message& message, const Field* field) {  // NOLINT(misc-no-recursion)
  std::vector<std::string> entries(message.GetReflection()->FieldSize(message, field));
  for (size_t i = 0; i < entries.size(); ++i) {
    const Message& entry = message.GetReflection()->GetRepeatedMessage(message, field, static_cast<int>(i));
    append_value(entries[i], entry, *entry.GetReflection(), entry.GetDescriptor()->map_key(), -1);
    append_value(entries[i] += ':', entry, *entry.GetReflection(), entry.GetDescriptor()->map_value(), -1);
  }
  std::ranges::sort(entries);
  text += fmt::format("{{{}}}", fmt::join(entries, ","));
}

// The fields of an object that is already open, and its closing brace.
void append_fields(std::string& text, const Message& message) {  // NOLINT(misc-no-recursion)
  const auto& reflection = *message.GetReflection();
  const auto& descriptor = *message.GetDescriptor();
  for (int number = 0; number < descriptor.field_count(); ++number) {
    const Field* field = descriptor.field(number);
    ((text += '"') += field->name()) += "\":";
    if (field->is_map()) {
      append_map(text, message, field);
    } else if (field->is_repeated()) {
      text += '[';
      for (int i = 0, size = reflection.FieldSize(message, field); i < size; ++i) {
        append_value(text, message, reflection, field, i);
        text += ',';
      }
      close(text, ']');
    } else if (field->has_presence() && !reflection.HasField(message, field)) {
      text += "null";
    } else {
      append_value(text, message, reflection, field, -1);
    }
    text += ',';
  }
  close(text, '}');
}

}  // namespace

std::string json_line(const pb::Record& record) {
  const Field* body = pb::Record::descriptor()->FindFieldByNumber(record.body_case());
  std::string line = fmt::format(R"({{"type":"{}",)", body->name());
  if (!record.shared().empty())
    line += fmt::format(R"("shared":{},)", nlohmann::json(record.shared()).dump());
  append_fields(line, pb::Record::GetReflection()->GetMessage(record, body));
  return line += '\n';
}

}  // namespace coppice::report
