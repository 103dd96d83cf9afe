#include "report/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "core/errors.h"
#include "core/stop.h"
#include "core/text.h"
#include "domains/domain.h"
#include "report/contents.h"
#include "report/dot.h"
#include "report/json.h"
#include "report/picture.h"
#include "stream/scan.h"

namespace coppice::report {
namespace {

using stream::Kind;

constexpr size_t kMostPictures = 10'000;

void for_each_record(stream::Reader& reader, std::initializer_list<Kind> kinds,
                     const std::function<void(const pb::Record&)>& visit) {
  while (const auto raw = reader.next_raw()) {
    throw_if_stopped();
    const pb::Record record = raw->parse(kinds);
    stream::at_place(*raw, record, [&] { visit(record); });
  }
}

// One file holds one format, or the importer would take the other's lines for notes.
std::string text_of(const pb::Record& record, std::string& first_domain) {
  const pb::Instance& instance = *stream::instance_of(record);
  if (first_domain.empty()) first_domain = instance.domain();
  if (instance.domain() != first_domain) {
    throw DataError("--format text holds one domain, and {} follows {}; use --format jsonl",
                    instance.domain(), first_domain);
  }
  const pb::Solution* solution = stream::solution_of(record);
  const bool solved = solution != nullptr ? solution->has_cost() : record.episode().solved();
  const auto text = find_domain(instance.domain())
                        .write({one_line(instance.name()), instance.text(), stream::plan_of(record), solved});
  return text ? *text : json_line(record);
}

}  // namespace

void dump(const stream::JobOptions& job, const DumpOptions& options, stream::OutputFile& output) {
  const std::string& format = options.format;
  if (options.step && format != "dot") throw UsageError("--step goes with --format dot");
  stream::Reader reader(job.inputs);
  const std::initializer_list<Kind> with_instances{Kind::kInstance, Kind::kSolution, Kind::kEpisode,
                                                   Kind::kTree};
  if (options.summary) {
    if (format == "svg" || format == "dot") throw UsageError("--summary is written as text or jsonl");
    const Row contents = describe_contents(reader);
    output.write(format == "jsonl" ? contents.dump() + '\n' : contents_text(contents));
  } else if (format == "text") {
    std::string domain;
    for_each_record(reader, with_instances,
                    [&](const pb::Record& record) { output.write(text_of(record, domain)); });
  } else if (format == "svg") {
    std::vector<Picture> pictures;
    for_each_record(reader, with_instances, [&](const pb::Record& record) {
      if (pictures.size() == kMostPictures)
        throw DataError("one file holds at most {} pictures; choose some with filter-stream", kMostPictures);
      pictures.push_back(draw(record));
    });
    write_gallery(pictures, output);
  } else if (format == "dot") {
    DotWriter writer(output, options.step);
    for_each_record(reader, {Kind::kEpisode, Kind::kTree},
                    [&](const pb::Record& record) { writer.add(record); });
    writer.finish();
  } else {
    Threads threads(job.threads);
    stream::scan(
        reader, threads, [](const stream::RawRecord& raw) { return json_line(raw.parse({})); },
        [&](std::span<std::string> lines) { output.write(fmt::to_string(fmt::join(lines, ""))); });
  }
  reader.throw_if_interrupted();
}

}  // namespace coppice::report
