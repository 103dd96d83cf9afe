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
  std::vector<std::string> planners(planning::kPlannerNames.begin(), planning::kPlannerNames.end());
  planners.emplace_back("astar");
  tool.option("--planner", cli::choice(options.planner, planners),
              "What grows the trees (default: the model's own, else mcts)");
  cli::add_label(tool, options.label);
  tool.section("Episodes");
  cli::add_model(tool, options.model, "A model from train-ppo or train-alphazero",
                 "best, or last with --act sample");
  tool.flag("--each-checkpoint", options.each_checkpoint,
            "Play every checkpoint of the model, for learning curves");
  cli::add_trees(tool, options.trees, to_text(planning::PlaySettings().budget));
  tool.option("--expansion", cli::choice(options.expansion, {"paper", "learned"}),
              "How gnn expands (default: the model's own)");
  tool.option("--largest-tree", cli::count(options.largest_tree, 0),
              "A greedy gnn spends a larger budget on several trees, which vote; 0 is no limit (default: "
              "with learned expansion the largest budget trained on, else 0)");
  cli::add_choose(tool, options.choose);
  tool.option("--rollout-steps", cli::count(options.rollout_steps, 0, 10'000),
              "Random steps that mcts takes from each new node (default: a share of the budget for each "
              "action, up to 20)");
  tool.flag("--free-rollouts", options.free_rollouts, "Leave those steps out of the budget");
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
  cli::add_device(tool, options.device, "Where a network's wide layers run; the rest is always on the CPU");
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::expand_trees(job, options); });
}
