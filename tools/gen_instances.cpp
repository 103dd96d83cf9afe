#include <fmt/format.h>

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
  std::string summaries = "What to generate";
  for (const Domain* domain : all_domains())
    summaries += fmt::format("\n{}: {}", names.emplace_back(domain->name()), domain->summary());
  tool.option("DOMAIN", cli::choice(options.domain, names), summaries);
  tool.option("-n,--count", cli::count(options.count, 0), "Instances, over all shards");
  std::map<std::string, std::string> helps;  // domains share some options
  for (const Domain* domain : all_domains()) {
    for (const GeneratorOption& option : domain->generator_options()) {
      std::string& help = helps[option.name];
      help += fmt::format("{}{}: {} (default: {})", help.empty() ? "" : "\n", domain->name(), option.help,
                          option.default_value);
    }
  }
  tool.section("By domain");
  for (const auto& [name, help] : helps)
    tool.run_option("--" + name, cli::text(options.domain_options[name], "VALUE"), help);
  tool.add_seed();
  tool.add_threads();
  tool.add_mapping();
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::generate_instances(job, options); });
}
