#include "report/evaluate.h"

#include <algorithm>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "report/check.h"
#include "report/optima.h"
#include "report/page.h"
#include "report/rows.h"
#include "report/summary.h"

namespace coppice::report {
namespace {

using stream::Kind;

constexpr size_t kRecordsPerBatch = 64;
constexpr size_t kBytesPerBatch = 256 << 10;
constexpr size_t kMostPlans = 5000;

// One record on its way from the reader to the study.
struct Item {
  stream::RawRecord raw;
  pb::Record record{};
  Result result{};
  Row keys{};
  Row row{};  // with --each; as text already, where the format needs no other row
};
using Batch = std::vector<Item>;

class Evaluation {
 public:
  Evaluation(const stream::JobOptions& job, const EvaluateOptions& options, stream::OutputFile& output)
      : job_(job),
        options_(options),
        output_(output),
        threads_(job.threads),
        progress_(job.command.tool(), job.quiet) {
    if (!options.optimal.empty()) optima_ = Optima(options.optimal);
    if (options.horizon_expansions) {
      horizon_ = {&TracePoint::expansions, static_cast<double>(*options.horizon_expansions)};
    }
    if (!options.plot_path.empty()) plot_file_.emplace(options.plot_path, stream::all_inputs(job));
    if (!options.report_path.empty()) report_file_.emplace(options.report_path, stream::all_inputs(job));
  }

  void run() {
    stream::Reader reader(job_.inputs);
    threads_.map_in_order([&] { return read_batch(reader); },
                          [&](Batch batch) {
                            for (Item& item : batch) examine(item);
                            return batch;
                          },
                          [&](Batch batch) {
                            for (Item& item : batch) collect(item);
                          });
    if (read_error_) std::rethrow_exception(read_error_);
    if (!options_.optimal.empty() && page_.results > 0 && !optima_.matched()) {
      throw DataError("{}: no index or name in it matches a result, so nothing was checked",
                      options_.optimal);
    }
    study_.finish(options_.baseline);
    const uint64_t seed = job_.command.seed();
    std::vector<Row> summary;
    if (!options_.each || report_file_) summary = summarise(study_, horizon_, seed, threads_);
    const bool as_sections = options_.format == "table" && !options_.each;
    if (as_sections || report_file_) page_.sections = sections_of(study_, summary);

    std::string plot;
    if (plot_file_)
      plot = render(make_plot({study_, horizon_, seed}, options_.plot), chart_format(options_.plot_path));
    output_.write(as_sections ? sections_text(page_.sections)
                              : format_rows(options_.each ? rows_ : summary, options_.format));
    reader.throw_if_interrupted();
    if (plot_file_) plot_file_->write(plot);
    if (report_file_) {
      page_.charts = all_plots({study_, horizon_, seed});
      page_.commands = reader.commands();
      report_file_->write(html(page_));
      report_file_->commit();
    }
    if (plot_file_) plot_file_->commit();
  }

 private:
  // A fault ends the batch first, so that an earlier record's is the one reported.
  std::optional<Batch> read_batch(stream::Reader& reader) {
    Batch batch;
    try {
      for (size_t bytes = 0; !ended_ && batch.size() < kRecordsPerBatch && bytes < kBytesPerBatch;) {
        throw_if_stopped();
        std::optional<stream::RawRecord> raw = reader.next_raw();
        ended_ = !raw;
        if (raw) bytes += batch.emplace_back(Item{*std::move(raw)}).raw.bytes.size();
      }
    } catch (...) {
      read_error_ = std::current_exception();
      ended_ = true;
    }
    return batch.empty() ? std::nullopt : std::optional(std::move(batch));
  }

  template <class Work>
  static void at_place(const Item& item, const Work& work) {
    try {
      work();
    } catch (const DataError& error) {
      throw DataError("{}, {}: {}", item.raw.place(), stream::describe(*stream::instance_of(item.record)),
                      error.what());
    }
  }

  // On any thread.
  void examine(Item& item) const {
    item.record = item.raw.parse({Kind::kSolution, Kind::kEpisode, Kind::kTree});
    const pb::Record& record = item.record;
    const std::optional<double> optimum = optima_.of(*stream::instance_of(record));
    at_place(item, [&] {
      record.has_episode() ? check_episode(record.episode(), optimum)
                           : check_solution(*stream::solution_of(record), optimum);
    });
    item.result = result_of(record, optimum, plot_file_ || report_file_);
    item.keys = group_keys(record, options_.group_by);
    if (options_.each) {
      item.row = row_of(record, options_.format != "table");
      if (!options_.optimal.empty()) add_optimum(item.row, item.result);
      if (options_.format == "jsonl") item.row = format_rows({&item.row, 1}, "jsonl");
    }
    // Freeing the rest here keeps that work off the one thread that collects.
    if (!report_file_) stream::keep_only_instance(item.record);
  }

  // In the input's order.
  void collect(Item& item) {
    size_t run = 0;
    at_place(item, [&] {
      if (item.result.optimum) optima_.note_match(*stream::instance_of(item.record), item.result.hash);
      run = study_.add(item.keys, std::move(item.result));
    });
    ++page_.results;
    if (item.row.is_string()) output_.write(item.row.get_ref<const std::string&>());
    if (item.row.is_object()) rows_.push_back(std::move(item.row));
    if (report_file_ && std::ssize(study_.runs()[run].results) <= options_.report_plans &&
        page_.plans.size() < kMostPlans)
      page_.plans.push_back({draw(item.record), stream::plan_of(item.record)});
    if (page_.results % kRecordsPerBatch == 0 && progress_.due())
      progress_.show(fmt::format("{} checked", page_.results), std::nullopt);
  }

  const stream::JobOptions& job_;
  const EvaluateOptions& options_;
  stream::OutputFile& output_;
  Threads threads_;
  Progress progress_;
  Optima optima_;
  Horizon horizon_{&TracePoint::seconds, options_.horizon_seconds};
  std::optional<stream::OutputFile> plot_file_;
  std::optional<stream::OutputFile> report_file_;
  bool ended_ = false;
  std::exception_ptr read_error_;
  Study study_;
  std::vector<Row> rows_;
  Page page_;
};

}  // namespace

void evaluate(const stream::JobOptions& job, const EvaluateOptions& options, stream::OutputFile& output) {
  if (options.horizon_seconds <= 0 || options.horizon_expansions == 0U)
    throw UsageError("the horizon must be above zero");
  if (options.each && !options.group_by.empty()) throw UsageError("give --each or --group-by, not both");
  const PlotOptions& plot = options.plot;
  if (options.plot_path.empty() && !(plot.kind + plot.x + plot.y).empty())
    throw UsageError("--plot-kind, --plot-x and --plot-y need --plot FILE");
  chart_format(options.plot_path);
  std::vector<std::string> paths{job.output.empty() ? "-" : job.output};
  for (const std::string& path : {options.plot_path, options.report_path}) {
    if (!path.empty() && std::ranges::count(paths, path) > 0)
      throw UsageError("{}: the table, the plot and the report each need a file of their own", path);
    paths.push_back(path);
  }
  Evaluation(job, options, output).run();
}

}  // namespace coppice::report
