#include <deque>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/text.h"
#include "stages/instances.h"
#include "stages/text_formats.h"

namespace coppice::stages {
namespace {

constexpr size_t kLargestTextBytes = size_t{1} << 30;
constexpr size_t kMostSkipsListed = 20;
constexpr size_t kInstancesPerBatch = 256;

// Every file is read before anything is written, so a malformed one lets no part through.
class Importer {
 public:
  Importer(stream::Job& job, const ImportOptions& options)
      : options_(options), threads_(job.options().threads), notices_(job.options().command.tool(), false) {
    uint64_t hash = 0;
    for (const std::string& path : job.options().inputs) {
      const Format format = format_of(path, options.format);
      stream::InputFile file(path);
      if (file.is_terminal()) notices_.log("reading what is typed, up to Ctrl-D; to read a file, name it");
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
      threads_.for_each(items.size() - first, [&](size_t i) { items[first + i].parse(); });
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
    for (size_t i = first; i < items.size(); ++i) items[i].complete(completer);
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
