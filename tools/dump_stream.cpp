#include "cli/tool.h"
#include "report/dump.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "dump-stream",
      "Writes any stream as JSON lines, as its domain's own text or as a picture, or says what it holds.",
      "  dump-stream --summary guide.pbz\n"
      "  dump-stream policy.pbz | jq -c '{epoch, validation_score, metrics}'\n"
      "  solve-awa test.pbz | dump-stream --format text > solved.sok\n"
      "  filter-stream --first 6 solutions.pbz | dump-stream --format svg > plans.svg\n"
      "  filter-stream --first 1 episodes.pbz | dump-stream --format dot --step 1 | dot -Tpdf > tree.pdf");
  report::DumpOptions options;
  tool.add_inputs("Streams");
  tool.option("--format", cli::choice(options.format, {"jsonl", "text", "svg", "dot"}),
              "Every field; instances and plans as text or as a picture; or search trees (default: jsonl, "
              "and text for --summary)");
  tool.flag("--summary", options.summary, "Say what the stream holds and which commands made it");
  tool.option("--step", cli::count(options.step, 1),
              "With dot, only this step's tree of each episode, from 1 (default: all)");
  tool.add_threads();
  return tool.write_text(argc, argv, [&](const stream::JobOptions& job, stream::OutputFile& output) {
    report::dump(job, options, output);
  });
}
