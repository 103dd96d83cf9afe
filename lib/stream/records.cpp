#include "stream/records.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace coppice::stream {

std::string kind_name(Kind kind) { return pb::Record::descriptor()->FindFieldByNumber(kind)->name(); }

std::string describe_kind(Kind kind) {
  switch (kind) {
    case Kind::kInstance:
      return "instances (from gen-instances or import-instances)";
    case Kind::kSolution:
      return "solutions (from solve-awa)";
    case Kind::kEpisode:
      return "episodes (from expand-trees)";
    case Kind::kTree:
      return "labelled trees (from expand-trees --planner astar)";
    default:
      return "checkpoints (from a trainer)";
  }
}

const pb::Instance* instance_of(const pb::Record& record) {
  switch (record.body_case()) {
    case Kind::kInstance:
      return &record.instance();
    case Kind::kSolution:
      return &record.solution().instance();
    case Kind::kEpisode:
      return &record.episode().instance();
    case Kind::kTree:
      return &record.tree().solution().instance();
    default:
      return nullptr;
  }
}

uint64_t content_hash(const pb::Instance& instance) {
  return hash_bytes(instance.domain() + '\n' + instance.text());
}

std::string describe(const pb::Instance& instance) {
  return fmt::format("instance {} '{}'", instance.index(), instance.name());
}

std::string difference(const pb::Command& earlier, const pb::Command& now) {
  if (earlier.tool() != now.tool()) return fmt::format("{}, not {}", earlier.tool(), now.tool());
  const auto [was, is] = std::ranges::mismatch(earlier.settings(), now.settings());
  const bool was_more = was != earlier.settings().end();
  const bool is_more = is != now.settings().end();
  if (!was_more && !is_more) return "";
  return fmt::format("{}, not {}", was_more ? *was : "fewer options", is_more ? *is : "fewer options");
}

}  // namespace coppice::stream
