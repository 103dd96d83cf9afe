#include "cli/training_options.h"
#include "stages/heuristic_options.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "train-heuristic",
      "Trains a guide or a bound for solve-awa, and writes its checkpoints. It learns from labelled search "
      "trees,\n"
      "or from instances alone by bootstrap or DAVI. An epoch of bootstrap is a round. Once one solves under "
      "half,\n"
      "the defaults become --overestimate-weight 1 --regression-weight 0 --temperature 16 --pairs open.",
      "  gen-instances sokoban -n 5000 | expand-trees --planner astar | train-heuristic "
      "--time-limit 2m -o guide.pbz\n"
      "  gen-instances maze --size 40 -n 2000 | train-heuristic --max-expansions 200 "
      "--epochs 4 -o maze.pbz\n"
      "  train-heuristic --method davi --net cnn --time-limit 8m -o davi.pbz levels.pbz\n"
      "  gen-instances sokoban -n 5000 | train-heuristic --admissible --time-limit 5m -o bound.pbz\n"
      "  train-heuristic --model guide.pbz --epochs 10 -o better.pbz more-trees.pbz");
  stages::HeuristicOptions options;
  training::HeuristicSettings& settings = options.settings;
  const training::DaviSettings davi;
  tool.add_inputs("Labelled trees or instances");
  cli::add_training(tool, options.train, "Records like the input's",
                    "300, 32 where cnn or coat must search them, or 0 on scrambles of tiles and cube");
  tool.run_option(
      "--precision", cli::choice(options.train.precision, {"auto", "float32", "mixed"}),
      "mixed runs hidden layers in bfloat16, as auto does for a large network on a GPU that has it");
  tool.section(
      "Network (defaults are for incremental, cnn, coat and mlp; recurrent is as the first with 1 block and "
      "one-hot planes, and tiles and cube have others)");
  tool.option("--net", cli::choice(options.net, {nn::kGuideNames.begin(), nn::kGuideNames.end()}),
              "The network (default: the model's own, else incremental)");
  tool.flag("--admissible", options.admissible,
            "Learn a bound for solve-awa --bound, sound whatever its weights, from sokoban or tsp instances");
  tool.option("--preset", cli::choice(options.preset, {"small", "published"}),
              "The sizes below, or those in the papers, which want a GPU");
  tool.option("--planes", cli::choice(options.planes, {"one-hot", "all"}),
              "What is on each square, or distances too (default: all for incremental, else one-hot)");
  tool.option("--channels", cli::layer_width(options.channels),
              "Width of the convolutions, or of mlp's blocks (default: 32, 32, 32, 128)");
  tool.option("--blocks", cli::count(options.blocks, 1, 64),
              "Residual blocks, or coat's of attention (default: 3, 2, 1, 2)");
  tool.option("--embedding", cli::layer_width(options.embedding),
              "Width of a piece's vector, or of the first dense layer (default: 64, 128, 128, 256)");
  tool.option("--tail", cli::layer_width(options.tail),
              "Width of incremental's layer for each state (default: 32)");
  tool.option("--layers", cli::count(options.layers, 1, 64),
              "coat's convolutions before attention (default: 3)");
  tool.option(
      "--side", cli::count(options.side, 1, 128),
      "The most squares across that mlp takes, inside the outer wall (default: the most in the input)");
  tool.section("Learning");
  tool.option("--method", cli::choice(options.method, {"supervised", "bootstrap", "davi", "walk"}),
              "Where labels come from (default: supervised on trees, bootstrap on instances)");
  tool.option(
      "--loss", cli::choice(options.loss, {"l2", "lstar", "auc"}),
      "Squared error; L*, which ranks a plan's states ahead of the others; or the area under AWA*'s curve of "
      "gaps (default: lstar, or l2 for davi)");
  tool.option("--first-gap", cli::number(options.first_gap, 1e-3, 1e3),
              "The gap that auc charges before the first plan; less asks for better plans (default: 0.5)");
  tool.option("--overestimate-weight", cli::number(options.overestimate_weight, 0, 1e6),
              "How much more an overestimate counts in l2; 1 is plain regression (default: 8, 2.5 for davi, "
              "128 beside lstar, 1 beside auc)");
  tool.option("--regression-weight", cli::number(options.regression_weight, 0, 1e6),
              "Weight of l2 beside lstar or auc, which keeps h to scale (default: 0.005, or 0.01 for auc)");
  tool.option("--temperature", cli::number(options.temperature, 1e-3, 1e6),
              "The difference in f that lstar and auc count as 1 (default: 1, or 0.5 for auc)");
  tool.option(
      "--pairs", cli::choice(options.pairs, {"all", "open"}),
      "The states on and off a plan that lstar compares: all, or those open at one time (default: all)");
  tool.option("--updates", cli::count(settings.updates_per_epoch, 1), "Updates in an epoch");
  tool.option("--batch", cli::count(options.batch, 1, 65536),
              "Instances in an update (default: 32; 16 for auc; 8 for --admissible; 4 for cnn and coat with "
              "lstar or auc, and on scrambles of "
              "tiles and cube)");
  tool.option(
      "--states", cli::count(options.states, 1, 65536),
      "The most states from each (default: 128, or 64 for auc, davi and walk, 1024 on tiles and cube; for "
      "mlp 32; for cnn and coat 4, or "
      "64 with lstar)");
  tool.option("--learning-rate", cli::number(options.learning_rate, 0, 1e6),
              "Adam's rate, which falls linearly to 0 (default: 0.002, or 0.0005 with --admissible)");
  tool.option("--weight-decay", cli::number(options.weight_decay, 0, 1),
              "Decoupled weight decay (default: 0.1, or 0 on scrambles of tiles and cube)");
  tool.option("--max-gradient-norm", cli::number(settings.max_gradient_norm, 0, 1e6),
              "Longer gradients are scaled down");
  tool.section("Bootstrap (the limits also hold where DAVI, auc and --admissible search)");
  cli::add_search_limits(
      tool, options.limits,
      fmt::format("{}, {} for auc and --admissible, or no limit with --instance-time",
                  stages::HeuristicOptions::kExpansions, stages::HeuristicOptions::kRegrownExpansions));
  tool.option("--round-instances", cli::count(options.round_instances, 1),
              "Instances searched in a round (default: 2000, or 200 for cnn and coat)");
  tool.option("--detours", cli::count(options.detours, 0),
              "States off each plan to search from as well (default: 4, or 0 for cnn and coat)");
  tool.section("DAVI, and walk, whose target is the length of the scramble");
  tool.option("--scramble", cli::count(options.scramble, 1, 1'000'000),
              "The most moves back from the goal (default: by the domain, enough to mix a board)");
  tool.option("--check-every", cli::count(options.check_every, 1),
              fmt::format("Updates between checks of the loss (default: {})", davi.check_every));
  tool.option("--threshold", cli::number(options.threshold, 0, 1e9),
              fmt::format("A lower loss renews the target network, as each epoch does too (default: {})",
                          davi.threshold));
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::train_heuristic(job, options); });
}
