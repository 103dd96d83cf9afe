#include "stages/filter.h"

#include <algorithm>
#include <unordered_set>

#include "core/errors.h"
#include "stages/model_file.h"
#include "stream/map_stage.h"
#include "stream/merge.h"

namespace coppice::stages {
namespace {

// The instances that a stream holds or, for a model, was trained on.
std::unordered_set<uint64_t> instances_in(const std::string& path) {
  std::unordered_set<uint64_t> hashes;
  stream::Reader reader({path});
  while (const auto record = reader.next()) {
    if (const pb::Instance* instance = stream::instance_of(*record))
      hashes.insert(stream::content_hash(*instance));
    hashes.insert(record->training_set().instance_hashes().begin(),
                  record->training_set().instance_hashes().end());
  }
  reader.throw_if_interrupted();
  return hashes;
}

std::string required_status(const pb::Record& record) {
  if (std::string status = stream::status_of(record); !status.empty()) return status;
  throw DataError("--status wanted solutions, episodes or labelled trees, found {}",
                  stream::describe_kind(record.body_case()));
}

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::contains(names, name);
}

// The chosen checkpoint comes after all other records, without what only further training needs.
stream::Source with_one_checkpoint(const stream::Source& all, const std::string& choice) {
  stream::Source source = all;
  source.next = [=, ended = false,
                 kept = std::optional<pb::Record>()]() mutable -> std::optional<pb::Record> {
    if (ended) return std::nullopt;
    while (std::optional<pb::Record> record = all.next()) {
      if (!record->has_checkpoint()) return record;
      const pb::Checkpoint& next = record->checkpoint();
      if (kept &&
          (next.domain() != kept->checkpoint().domain() || next.network() != kept->checkpoint().network()))
        throw DataError("--checkpoint picks from one model, and the input holds several kinds");
      if (picks(choice, next, kept ? &kept->checkpoint() : nullptr)) kept = std::move(record);
    }
    ended = true;
    if (!kept) throw DataError("--checkpoint {}: the input has no such checkpoint", choice);
    kept->mutable_checkpoint()->clear_optimiser();
    kept->mutable_checkpoint()->clear_interim();
    return std::move(kept);
  };
  return source;
}

}  // namespace

void filter_records(stream::Job& job, const FilterOptions& options) {
  if (options.merge && (options.salvage || job.options().shard.count > 1)) {
    throw UsageError("--merge goes with neither --salvage nor --shard; run them as separate stages");
  }
  const auto excluded = options.exclude.empty()
                            ? std::unordered_set<uint64_t>()
                            : instances_in(locate_model(options.exclude, guide_networks()));
  const auto matches = [&](const pb::Record& record) {
    const pb::Instance* instance = stream::instance_of(record);
    return (options.types.empty() || lists(options.types, stream::kind_name(record.body_case()))) &&
           (options.statuses.empty() || lists(options.statuses, required_status(record))) &&
           (instance == nullptr || excluded.empty() || !excluded.contains(stream::content_hash(*instance)));
  };

  std::optional<stream::Reader> reader;
  stream::Source all = options.merge
                           ? stream::merge_shards(job)
                           : stream::shard_of(reader.emplace(job.options().inputs, options.salvage), job,
                                              [](const pb::Record& /*record*/) { return true; });
  if (!options.checkpoint.empty()) all = with_one_checkpoint(all, options.checkpoint);
  stream::Source chosen = all;
  chosen.next = [&, skipped = uint64_t{0}, kept = uint64_t{0}]() mutable -> std::optional<pb::Record> {
    while (kept != options.first) {
      std::optional<pb::Record> record = all.next();
      if (!record) break;
      if (!matches(*record) || skipped++ < options.skip.value_or(0)) continue;
      ++kept;
      return record;
    }
    return std::nullopt;
  };
  stream::map_records(job, chosen, stream::copy_records());
}

}  // namespace coppice::stages
