#include "report/evaluate.h"

#include <algorithm>

#include "core/errors.h"
#include "core/progress.h"
#include "core/text.h"
#include "report/check.h"
#include "report/optima.h"
#include "report/page.h"
#include "report/rows.h"
#include "report/summary.h"
#include "stream/scan.h"

namespace coppice::report {
namespace {

using stream::Kind;

constexpr size_t kMostPlans = 5000;

// One record on its way from the reader to the study.
struct Item {
  stream::RawRecord raw;
  pb::Record record{};
  Result result{};
  Row keys;
  TableWriter::Line line{};  // with --each
};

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
    stream::scan(
        reader, threads_, [&](stream::RawRecord raw) { return examine(std::move(raw)); },
        [&](std::span<Item> items) {
          for (Item& item : items) collect(item);
          table_.flush();
          if (progress_.due()) progress_.show(fmt::format("{} checked", page_.results), std::nullopt);
        });
    if (!options_.optimal.empty() && page_.results > 0 && !optima_.matched()) {
      throw DataError("{}: nothing in it matches a result, so nothing was checked", options_.optimal);
    }
    study_.finish(options_.baseline);
    const uint64_t seed = job_.command.seed();
    std::vector<Row> summary;
    if (!options_.each || report_file_) summary = summarise(study_, horizon_, seed, threads_);
    const bool as_sections = options_.format == "table" && !options_.each;
    if (as_sections || report_file_) page_.sections = sections_of(study_, summary, horizon_);

    options_.each
        ? table_.finish()
        : output_.write(as_sections ? sections_text(page_.sections) : format_rows(summary, options_.format));
    reader.throw_if_interrupted();
    if (plot_file_)
      plot_file_->write(
          render(make_plot({study_, horizon_, seed}, options_.plot), chart_format(options_.plot_path)));
    if (report_file_) {
      page_.charts = all_plots({study_, horizon_, seed}, threads_);
      page_.commands = reader.commands();
      report_file_->write(html(page_));
      report_file_->commit();
    }
    if (plot_file_) plot_file_->commit();
  }

 private:
  bool has_pictures() const { return plot_file_ || report_file_; }

  // On any thread.
  Item examine(stream::RawRecord raw) const {
    Item item{std::move(raw)};
    item.record = item.raw.parse({Kind::kSolution, Kind::kEpisode, Kind::kTree});
    const pb::Record& record = item.record;
    const std::optional<double> optimum = optima_.of(*stream::instance_of(record));
    item.result = result_of(record, optimum, has_pictures());
    stream::at_place(item.raw, item.record, [&] {
      if (!record.has_episode()) {
        check_solution(*stream::solution_of(record));
      } else if (const double cost = check_episode(record.episode()); record.episode().solved()) {
        item.result.cost = cost;
      }
      check_optimum(item.result);
    });
    item.keys = group_keys(record, options_.group_by);
    if (options_.each) {
      Row row = row_of(record, options_.format != "table");
      if (!options_.optimal.empty()) add_optimum(row, item.result);
      if (options_.format == "table") {  // a long plan would push the other columns out of sight
        Row plan = std::move(row["plan"]);
        row.erase("plan");
        row["plan"] = std::move(plan);
      }
      item.line = table_.prepare(row);
    }
    // Freeing the rest here keeps that work off the one thread that collects.
    if (!report_file_) stream::keep_only_instance(item.record);
    return item;
  }

  // In the input's order.
  void collect(Item& item) {
    size_t run = 0;
    stream::at_place(item.raw, item.record, [&] {
      if (item.result.optimum) optima_.note_match(*stream::instance_of(item.record), item.result.hash);
      options_.each && !has_pictures() ? study_.check(item.result)
                                       : void(run = study_.add(item.keys, std::move(item.result)));
    });
    ++page_.results;
    if (options_.each) table_.add(std::move(item.line));
    if (report_file_ && std::ssize(study_.runs()[run].results) <= options_.report_plans &&
        page_.plans.size() < kMostPlans)
      page_.plans.push_back({draw(item.record), stream::plan_of(item.record)});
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
  Study study_;
  TableWriter table_{options_.format, [this](std::string_view text) { output_.write(text); }};
  Page page_;
};

}  // namespace

void evaluate(const stream::JobOptions& job, const EvaluateOptions& options, stream::OutputFile& output) {
  if (options.horizon_seconds <= 0 || options.horizon_expansions == 0U)
    throw UsageError("the horizon must be above zero");
  if (options.each && !options.baseline.empty() && options.plot_path.empty() && options.report_path.empty())
    throw UsageError("--each compares no runs, so it takes no --baseline");
  if (options.each && !options.group_by.empty()) throw UsageError("give --each or --group-by, not both");
  const PlotOptions& plot = options.plot;
  if (options.plot_path.empty() && !(plot.kind + plot.x + plot.y + plot.title).empty())
    throw UsageError("--plot-kind, --plot-x, --plot-y and --plot-title need --plot FILE");
  chart_format(options.plot_path);
  if (has_extension(job.output, {".svg", ".pdf", ".png", ".html"}))
    throw UsageError("-o {}: that is for the table; a picture is --plot FILE, and a page --report FILE",
                     job.output);
  std::vector<std::string> paths{job.output.empty() ? "-" : job.output};
  for (const std::string& path : {options.plot_path, options.report_path}) {
    if (!path.empty() && std::ranges::contains(paths, path))
      throw UsageError("{}: the table, the plot and the report each need a file of their own", path);
    paths.push_back(path);
  }
  Evaluation(job, options, output).run();
}

}  // namespace coppice::report
