#include "cli/tool.h"
#include "stages/instances.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "import-instances",
      "Reads instances from text files. A malformed one is an error, and nothing is written.",
      "  import-instances levels.xsb more.slc > test.pbz\n"
      "  cat *.txt | import-instances --format sok --skip-invalid | solve-awa | evaluate\n"
      "  filter-stream --status unsolved run.pbz | dump-stream | import-instances --format jsonl > hard.pbz");
  stages::ImportOptions options;
  tool.add_inputs("Text files");
  tool.option("--format", cli::choice(options.format, stages::import_formats()),
              "The files' format (default: by extension, and sok without one)");
  tool.option("--goal", cli::choice(options.goal, {"blank-first", "blank-last"}),
              "Where the goal of tiles has the blank");
  tool.flag("--skip-invalid", options.skip_invalid, "Leave out malformed instances, and say how many");
  tool.add_threads();
  tool.add_mapping();
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::import_instances(job, options); });
}
