#include "cli/training_options.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "train-alphazero",
      "Trains AlphaZero or Gumbel AlphaZero, and writes its checkpoints. Given instances, it collects its\n"
      "own episodes. Given episodes from expand-trees --act sample, it makes one update of --model.",
      "  gen-instances cartpole --noise 2 -n 5000 | train-alphazero --planner gumbel --time-limit 1m -o "
      "az.pbz\n"
      "  expand-trees --model az.pbz --act sample train.pbz | train-alphazero --model az.pbz -o next.pbz");
  stages::AlphaZeroOptions options;
  tool.add_inputs("Instances or episodes");
  cli::add_training(tool, options.train, "Instances", cli::by_domain(&planning::Tuning::held_back));
  tool.section("Search");
  tool.option("--planner", cli::choice(options.planner, {"alphazero", "gumbel"}),
              "PUCT, or sequential halving (default: the model's own, else alphazero)");
  cli::add_choose(tool, options.choose);
  tool.option("--width", cli::layer_width(options.width),
              fmt::format("Width of the network's two hidden layers (default: {})",
                          stages::AlphaZeroOptions::kStateWidth));
  cli::add_episode_training(tool, options, "20");
  tool.option("--value-weight", cli::number(options.value_weight, 0, 1e6),
              "Weight of the value's loss beside the policy's");
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::train_alphazero(job, options); });
}
