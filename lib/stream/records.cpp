#include "stream/records.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/shared_text.h"
#include "core/text.h"

namespace coppice::stream {

std::string kind_name(Kind kind) {
  return fmt::to_string(pb::Record::descriptor()->FindFieldByNumber(kind)->name());
}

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

const pb::Solution* solution_of(const pb::Record& record) {
  if (record.has_tree()) return &record.tree().solution();
  return record.has_solution() ? &record.solution() : nullptr;
}

const std::string& plan_of(const pb::Record& record) {
  const pb::Solution* solution = solution_of(record);
  return solution != nullptr ? solution->plan() : record.episode().plan();
}

const std::string& label_of(const pb::Record& record) {
  const pb::Solution* solution = solution_of(record);
  return solution != nullptr ? solution->label() : record.episode().label();
}

std::string status_of(const pb::Record& record) {
  if (record.has_episode()) return record.episode().solved() ? "solved" : "unsolved";
  const pb::Solution* solution = solution_of(record);
  return solution != nullptr ? pb::Solution::Status_Name(solution->status()) : "";
}

void keep_only_instance(pb::Record& record) {
  record.set_allocated_instance(new pb::Instance(*instance_of(record)));
}

std::string reference_of(const pb::Record& record) {
  const pb::Instance* instance = instance_of(record);
  return std::string(instance == nullptr ? "" : reference_in(instance->text()).value_or(""));
}

uint64_t content_hash(const pb::Instance& instance) {
  return hash_bytes(instance.domain() + '\n' + instance.text());
}

std::string describe(const pb::Instance& instance) {
  return fmt::format("instance {} '{}'", instance.index(), instance.name());
}

std::string difference(const Commands& earlier, const Commands& now) {
  for (int back = 1; back <= std::min(earlier.size(), now.size()); ++back) {
    const pb::Command& one = earlier[earlier.size() - back];
    const pb::Command& other = now[now.size() - back];
    if (one.tool() != other.tool()) return fmt::format("{}, not {}", one.tool(), other.tool());
    const auto [was, is] = std::ranges::mismatch(one.settings(), other.settings());
    const std::string old_setting = was == one.settings().end() ? "without it" : *was;
    const std::string new_setting = is == other.settings().end() ? "without it" : *is;
    if (old_setting != new_setting) return fmt::format("{} {}, not {}", one.tool(), old_setting, new_setting);
  }
  return earlier.size() == now.size() ? "" : "other input files";
}

}  // namespace coppice::stream
