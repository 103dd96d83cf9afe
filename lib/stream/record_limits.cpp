#include "stream/record_limits.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <vector>

#include "coppice.pb.h"

namespace coppice::stream {

// Malformed bytes end the count, and are left for the parser to refuse.
bool has_too_many_parts(std::string_view record) {
  using google::protobuf::Descriptor;
  using google::protobuf::io::CodedInputStream;
  using Wire = google::protobuf::internal::WireFormatLite;
  if (record.size() <= 2 * kMaxRecordParts) return false;
  CodedInputStream input(reinterpret_cast<const uint8_t*>(record.data()), static_cast<int>(record.size()));
  std::vector<std::pair<const Descriptor*, CodedInputStream::Limit>> open{{pb::Record::descriptor(), 0}};
  for (size_t parts = 0; parts <= kMaxRecordParts;) {
    const uint32_t tag = input.ReadTag();
    if (tag == 0) {
      if (open.size() == 1) return false;
      input.PopLimit(open.back().second);
      open.pop_back();
      continue;
    }
    const auto* field = open.back().first->FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    const bool has_length = Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED;
    if (field == nullptr || (has_length && !field->is_packable())) ++parts;
    if (has_length && field != nullptr && field->message_type() != nullptr) {
      open.emplace_back(field->message_type(), input.ReadLengthAndPushLimit());
    } else if (!Wire::SkipField(&input, tag)) {
      return false;
    }
  }
  return true;
}

}  // namespace coppice::stream
