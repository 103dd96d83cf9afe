#include "report/evaluate.h"

#include "cli/tool.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "evaluate",
      "Replays every plan and episode by its domain's rules, and sums up each label. A wrong one is exit 1.\n"
      "Also built as eval, a name that shells keep for themselves.",
      "  evaluate classical.pbz learned.pbz\n"
      "  solve-awa test.pbz | evaluate --optimal optima.tsv --each --format jsonl\n"
      "  expand-trees --model policy.pbz --each-checkpoint test.pbz | evaluate --group-by epoch --format "
      "csv");
  report::EvaluateOptions options;
  tool.add_inputs("Solutions, episodes or labelled trees");
  tool.option("--format", cli::choice(options.format, {"table", "csv", "jsonl"}), "How rows are written");
  tool.flag("--each", options.each, "One row for each instance");
  tool.option("--group-by", cli::list(options.group_by, {}),
              "One row for each value of these keys of --each (default: label)");
  tool.side_input("--optimal", options.optimal,
                  "Known optima to check against: tab-separated index or name, and cost");
  tool.option("--horizon", cli::duration(options.horizon_seconds),
              "The time that the primal integral covers");
  tool.option("--horizon-expansions", cli::count(options.horizon_expansions),
              "Cover this many expansions instead");
  return tool.write_text(argc, argv, [&](stream::Reader& reader, stream::OutputFile& output) {
    report::evaluate(reader, options, output);
  });
}
