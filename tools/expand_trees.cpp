#include "cli/shared_options.h"
#include "stages/expand.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("expand-trees",
                 "Plays an episode on each instance, growing a search tree for every step.\n"
                 "With --planner astar, writes search trees labelled for train-heuristic instead.",
                 "  expand-trees --model policy.pbz --budget 20 test.pbz | evaluate\n"
                 "  expand-trees --model m0.pbz --act sample --budget 0-20 train.pbz | train-ppo --model "
                 "m0.pbz -o m1.pbz\n"
                 "  gen-instances sokoban -n 5000 | expand-trees --planner astar -o trees.pbz");
  stages::ExpandOptions options;
  tool.add_inputs("Instances");
  tool.option("--planner", cli::choice(options.planner, {"gnn", "mcts", "random", "astar"}),
              "What grows the trees (default: the model's own, else mcts)");
  cli::add_label(tool, options.label);
  tool.section("Episodes");
  cli::add_model(tool, options.model, "A tree policy from train-ppo", "best, or last with --act sample");
  tool.flag("--each-checkpoint", options.each_checkpoint,
            "Play every checkpoint of the model, for learning curves");
  tool.option("--budget", cli::range(options.budget, stages::kLargestBudget),
              fmt::format("Transitions for each step; a range is drawn once an episode (default: {})",
                          to_text(planning::PlaySettings().budget)));
  tool.option("--exploration", cli::number(options.exploration, 0, 1e6),
              fmt::format("Weight of the bonus for rarely taken actions (default: the model's own, else {})",
                          planning::PlaySettings().exploration));
  tool.option("--act", cli::choice(options.act, {"greedy", "sample"}), "sample makes episodes for training");
  tool.option("--steps", cli::count(options.steps, 0),
              "Stop each episode after this many steps (default: the instance's limit)");
  tool.flag("--no-trees", options.no_trees, "Leave the trees out of the episodes");
  tool.section("Labelled trees");
  tool.option("--detours", cli::count(options.labelling.detours, 0),
              "States off the plan to solve exactly as well");
  tool.option("--extra-nodes", cli::count(options.labelling.extra_nodes, 0),
              "Expanded states to keep beyond the plan's siblings");
  cli::add_search_limits(tool, options.limits);
  tool.add_seed();
  tool.add_threads();
  tool.add_mapping();
  cli::add_cpu_device(tool);
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::expand_trees(job, options); });
}
