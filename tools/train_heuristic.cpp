#include "cli/shared_options.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool("train-heuristic",
                 "Trains a guide for solve-awa on labelled search trees, and writes its checkpoints.",
                 "  gen-instances sokoban -n 5000 | expand-trees --planner astar | train-heuristic "
                 "--time-limit 2m -o guide.pbz\n"
                 "  train-heuristic --model guide.pbz --epochs 10 -o better.pbz more-trees.pbz");
  stages::HeuristicOptions options;
  training::HeuristicSettings& settings = options.settings;
  std::string net = "incremental";
  std::string loss = "l2";
  std::string method = "supervised";
  tool.add_inputs("Labelled trees");
  cli::add_training(tool, options.train, "Labelled trees",
                    std::to_string(stages::HeuristicOptions::kHeldBack));
  tool.section("Network");
  tool.option("--net", cli::choice(net, {net}), "The network");
  tool.option("--channels", cli::layer_width(settings.channels), "Channels of each convolution");
  tool.option("--blocks", cli::count(settings.blocks, 1, 64), "Residual blocks of two convolutions");
  tool.option("--embedding", cli::layer_width(settings.embedding), "Width of a piece's vector");
  tool.option("--tail", cli::layer_width(settings.tail), "Width of the layer that runs for each state");
  tool.section("Learning");
  tool.option("--method", cli::choice(method, {method}), "Where labels come from");
  tool.option("--loss", cli::choice(loss, {loss}),
              "Squared error, one-sided where only a lower bound is known");
  tool.option("--overestimate-weight", cli::number(settings.overestimate_weight, 0, 1e6),
              "How much more an overestimate counts; 1 is plain regression");
  tool.option("--updates", cli::count(settings.updates_per_epoch, 1), "Updates in an epoch");
  tool.option("--batch", cli::count(settings.batch, 1, 65536), "Trees in an update");
  tool.option("--states", cli::count(settings.states, 1, 65536), "States drawn from each of those trees");
  tool.option("--learning-rate", cli::number(settings.learning_rate, 0, 1e6),
              "Adam's rate, which falls linearly to 0");
  tool.option("--weight-decay", cli::number(settings.weight_decay, 0, 1), "Decoupled weight decay");
  tool.option("--max-gradient-norm", cli::number(settings.max_gradient_norm, 0, 1e6),
              "Longer gradients are scaled down");
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::train_heuristic(job, options); });
}
