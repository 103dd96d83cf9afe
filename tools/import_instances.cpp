#include "cli/tool.h"
#include "domains/domain.h"
#include "stages/instances.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("import-instances",
                 "Reads instances from text files. A malformed one is an error, and nothing is written.",
                 "  import-instances levels.xsb > test.pbz\n"
                 "  cat *.txt | import-instances --format sok | solve-awa | evaluate");
  std::vector<std::string> formats;
  for (const Domain* domain : all_domains()) {
    for (const TextFormat& known : domain->text_formats()) formats.push_back(known.name);
  }
  std::string format;
  tool.add_inputs("Text files");
  tool.option("--format", cli::choice(format, formats),
              "The files' format (default: by extension, and sok without one)");
  tool.add_threads();
  tool.add_mapping();
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::import_instances(job, format); });
}
