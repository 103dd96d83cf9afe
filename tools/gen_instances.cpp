#include "cli/tool.h"
#include "domains/domain.h"
#include "stages/instances.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("gen-instances",
                 "Generates random instances. Each depends only on the seed, the options and its index.",
                 "  gen-instances sokoban --size 8-10 --boxes 2-4 -n 5000 -o train.pbz\n"
                 "  gen-instances cartpole --noise 10 -n 200 --seed 2 > test.pbz");
  stages::GenerateOptions options;
  std::vector<std::string> names;
  for (const Domain* domain : all_domains()) names.push_back(domain->name());
  tool.option("DOMAIN", cli::choice(options.domain, names), "What to generate");
  tool.option("-n,--count", cli::count(options.count, 0), "Instances, over all shards");
  for (const Domain* domain : all_domains()) {
    tool.section(domain->name() + ", " + domain->summary());
    for (const GeneratorOption& option : domain->generator_options()) {
      tool.run_option("--" + option.name, cli::text(options.domain_options[option.name], "VALUE"),
                      option.help + " (default: " + option.default_value + ")");
    }
  }
  tool.add_seed();
  tool.add_threads();
  tool.add_mapping();
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::generate_instances(job, options); });
}
