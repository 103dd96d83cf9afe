#include "cli/shared_options.h"
#include "report/table.h"
#include "stages/audit.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("audit-heuristic",
                 "Lists the states of small instances, and counts where an estimate is above the true cost "
                 "to go, and the\n"
                 "moves over which it falls by more than they cost. The counts are results, so they leave "
                 "the exit code at 0.",
                 "  gen-instances sokoban --size 7 --boxes 3 -n 20 | audit-heuristic --model bound.pbz\n"
                 "  gen-instances maze -n 100 | audit-heuristic --model maze --format jsonl");
  stages::AuditOptions options;
  std::string format = "table";
  tool.add_inputs("Instances");
  cli::add_model(tool, options.model, "A guide or a learned bound", "best");
  cli::add_bound(tool, options.bound, "Without --model, the bound to audit, as for solve-awa");
  tool.option("--max-states", cli::count(options.most_states, 1),
              "States to list for an instance. Violations among them are real even if there are more");
  tool.option("--format", cli::choice(format, {"table", "csv", "jsonl"}), "How to write the counts");
  tool.add_threads();
  return tool.write_text(argc, argv, [&](const stream::JobOptions& job, stream::OutputFile& output) {
    const auto [instances, whole_instances, counts] = stages::audit_instances(job, options);
    const report::Row row{{"instances", instances},
                          {"whole_instances", whole_instances},
                          {"states", counts.states},
                          {"solvable_states", counts.solvable_states},
                          {"edges", counts.edges},
                          {"overestimates", counts.overestimates},
                          {"inconsistent_edges", counts.inconsistent_edges}};
    output.write(report::format_rows({&row, 1}, format));
  });
}
