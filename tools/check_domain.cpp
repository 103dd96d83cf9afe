#include "cli/tool.h"
#include "report/conformance.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "check-domain",
      "Tests a domain on small instances: its text, moves, packing, goal and bound, against brute force.\n"
      "A fault is exit 1, with the moves that lead to it.",
      "  gen-instances pancake --size 3-7 -n 20 | check-domain");
  int most_states = 100'000;
  tool.add_inputs("Instances");
  tool.option("--max-states", cli::count(most_states, 1),
              "States to list, and expansions of each search, for an instance");
  tool.add_seed();
  tool.add_threads();
  return tool.write_text(argc, argv, [&](const stream::JobOptions& job, stream::OutputFile& output) {
    report::check_domains(job, most_states, output);
  });
}
