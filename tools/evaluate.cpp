#include "report/evaluate.h"

#include "cli/tool.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "evaluate",
      "Replays every plan and episode by its domain's rules, sums up each label, and compares the labels\n"
      "instance by instance. A wrong result is exit 1. Also built as eval, a name that shells keep for "
      "themselves.",
      "  evaluate classical.pbz learned.pbz --plot anytime.svg --report report.html\n"
      "  solve-awa test.pbz | evaluate --optimal optima.tsv --each --format jsonl\n"
      "  expand-trees --model policy.pbz --each-checkpoint test.pbz | evaluate --group-by epoch --plot "
      "learning.pdf");
  report::EvaluateOptions options;
  tool.add_inputs("Solutions, episodes or labelled trees");
  tool.option("--format", cli::choice(options.format, {"table", "csv", "jsonl"}), "How rows are written");
  tool.flag("--each", options.each, "One row for each instance");
  tool.option("--group-by", cli::list(options.group_by, {}),
              "One row for each value of these keys of --each (default: label)");
  tool.option("--baseline", cli::text(options.baseline, "LABEL"),
              "The run that differences are from (default: the first read)");
  tool.side_input(
      "--optimal", options.optimal,
      "Known optima to check against: tab-separated index or name, and cost, or a .pbz of solutions");
  tool.option("--horizon", cli::duration(options.horizon_seconds),
              "The time that the primal integral covers");
  tool.option("--horizon-expansions", cli::count(options.horizon_expansions),
              "Cover this many expansions instead");
  tool.section("Pictures");
  tool.option("--plot", cli::path(options.plot_path), "Draw a plot, as .svg, .pdf or .png");
  tool.option("--plot-kind",
              cli::choice(options.plot.kind, {"anytime", "coverage", "budget", "learning", "scatter"}),
              "(default: learning for several epochs, else anytime for solutions and budget for episodes)");
  tool.option("--plot-x", cli::choice(options.plot.x, {"seconds", "expansions", "epochs"}),
              "For anytime and coverage (default: as the horizon), and for learning (default: epochs)");
  tool.option("--plot-y",
              cli::choice(options.plot.y, {"return", "coverage", "cost", "steps", "expansions", "transitions",
                                           "seconds", "primal_integral"}),
              "For the other kinds (default: return; of solutions, expansions in a scatter and else "
              "primal_integral)");
  tool.option("--plot-title", cli::text(options.plot.title), "A line above the plot");
  tool.option("--report", cli::path(options.report_path), "Write an HTML page of tables, plots and plans");
  tool.option("--report-plans", cli::count(options.report_plans, 0), "Plans of each run in that page");
  tool.add_seed();
  tool.add_threads();
  return tool.write_text(argc, argv, [&](const stream::JobOptions& job, stream::OutputFile& output) {
    report::evaluate(job, options, output);
  });
}
