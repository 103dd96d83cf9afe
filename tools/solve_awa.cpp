#include <fmt/ranges.h>
#include "cli/shared_options.h"

int main(int argc, char** argv) {
  using namespace coppice;
  using stages::SolveOptions;
  cli::Tool tool(
      "solve-awa",
      "Solves instances by anytime search, and writes each plan with its trace and a proven lower bound.\n"
      "A model only orders the search, so it can never make a claim false.",
      "  import-instances levels.xsb | solve-awa | evaluate --each\n"
      "  solve-awa --model guide.pbz --first test.pbz | evaluate\n"
      "  solve-awa --instance-time 10s --shard 0/4 --resume -o part0.pbz test.pbz");
  SolveOptions options;
  tool.add_inputs("Instances");
  cli::add_label(tool, options.label);
  tool.section("Search");
  // Without a model, and then with one where that differs.
  const auto usual = [](auto UsualSearch::* field) {
    return cli::for_domains([&](const Domain& domain) {
      const auto plain = domain.usual_search(false).*field;
      const auto guided = domain.usual_search(true).*field;
      return !domain.has_goal() ? ""
             : plain == guided  ? fmt::to_string(plain)
                                : fmt::format("{}/{}", plain, guided);
    });
  };
  tool.option(
      "--algorithm", cli::choice(options.algorithm, {"awa", "astar", "wastar", "ara", "rectangle", "beam"}),
      fmt::format(
          "Anytime Weighted A*, A*, weighted A* (one plan), ARA*, rectangle search, or one pass of a beam "
          "(default: awa with --weight, --first or a batch over 1; else, without/with a model, {}; with no "
          "model, limit or "
          "--gap, {})",
          usual(&UsualSearch::algorithm), cli::for_domains([](const Domain& domain) {
            return domain.usual_search(false).astar_without_limits ? "astar" : "";
          })));
  tool.option(
      "--weight", cli::number(options.weight, 0.1, 1e6),
      fmt::format("Order by g + weight * estimate (default, without/with a model: {}; with --first {}; ara "
                  "starts at {})",
                  usual(&UsualSearch::weight), usual(&UsualSearch::first_weight), SolveOptions::kAraWeight));
  tool.option("--width", cli::count(options.width, 1),
              fmt::format("Expansions at each depth of a beam (default: {})", options.search.width));
  tool.option("--aspect", cli::count(options.aspect, 1),
              fmt::format("New depths in each round of rectangle search (default, without/with a model: {})",
                          usual(&UsualSearch::aspect)));
  cli::add_model(tool, options.model, "A guide from train-heuristic", "best");
  tool.option("--batch", cli::count(options.batch, 1),
              fmt::format("Expansions whose children the guide estimates together (default: 1, or {} for a "
                          "beam or a large network)",
                          SolveOptions::kLargeBatch));
  cli::add_bound(tool, options.space.bound,
                 fmt::format("The admissible heuristic: {} (default: the first); none; or a model from "
                             "train-heuristic --admissible, by a path with a dot or a slash",
                             cli::for_domains([](const Domain& domain) {
                               return fmt::to_string(fmt::join(domain.bound_names(), " or "));
                             })));
  tool.option(
      "--bound-share", cli::number(options.search.bound_share, 0, 1),
      "Share of expansions after the first plan that raise the lower bound; 0 is Hansen and Zhou's AWA*");
  tool.option("--successors", cli::choice(options.space.successors, {"pushes", "steps"}),
              "How Sokoban branches; its cost is always moves (default: pushes)");
  tool.section("Stopping");
  tool.flag("--first", options.search.first, "Stop at the first goal selected for expansion");
  tool.option("--gap", cli::number(options.search.gap, 0, 1), "Stop once cost - lower bound <= gap * cost");
  cli::add_search_limits(tool, options.limits);
  tool.add_threads();
  tool.add_mapping();
  std::optional<uint64_t> seed;
  tool.run_option("--seed", cli::count(seed), "Has no effect, since search draws nothing at random");
  cli::add_device(tool, options.device, "Where cnn, coat and mlp run; auto uses a GPU only for a large one");
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::solve_instances(job, options); });
}
