#include "cli/tool.h"
#include "report/dump.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("dump-stream",
                 "Writes any stream's records as JSON lines, with the fields of formats/coppice.proto.",
                 "  gen-instances sokoban -n 3 | dump-stream | jq -r .text\n"
                 "  dump-stream policy.pbz | jq -c '{epoch, validation_score, metrics}'");
  std::string format = "jsonl";
  tool.add_inputs("Streams");
  tool.option("--format", cli::choice(format, {format}), "How records are written");
  return tool.write_text(argc, argv, report::dump_json_lines);
}
