#include "cli/shared_options.h"
#include "stages/expand.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "train-ppo",
      "Trains a tree policy by PPO, and writes its checkpoints. Given instances, it collects its own\n"
      "episodes. Given episodes from expand-trees --act sample, it makes one update of --model.",
      "  gen-instances cartpole --noise 2 -n 5000 | train-ppo --budget 0-20 --time-limit 2m -o policy.pbz\n"
      "  train-ppo --epochs 0 -o m0.pbz train.pbz\n"
      "  expand-trees --model m0.pbz --act sample --budget 0-20 train.pbz | train-ppo --model m0.pbz -o "
      "m1.pbz");
  stages::PpoOptions options;
  training::PpoSettings& settings = options.settings;
  std::string policy = "tree";
  std::string expansion = "paper";
  tool.add_inputs("Instances or episodes");
  cli::add_training(tool, options.train, "Instances");
  tool.section("Policy");
  tool.option("--policy", cli::choice(policy, {policy}), "A graph network over the search tree");
  tool.option("--expansion", cli::choice(expansion, {expansion}),
              "The policy plus a bonus for rarely taken actions");
  tool.option("--budget", cli::range(options.budget, stages::kLargestBudget),
              "Transitions for each step; a range is drawn once an episode");
  tool.option("--exploration", cli::number(options.exploration, 0, 1e6),
              fmt::format("Weight of that bonus (default: the model's own, else {})",
                          planning::PlaySettings().exploration));
  tool.option("--width", cli::layer_width(settings.width), "Width of every layer");
  tool.option("--reward-scale", cli::number(options.reward_scale, 1e-9, 1e6),
              fmt::format("Factor on the rewards that the value learns (default: the model's own, else {})",
                          training::kUsualRewardScale));
  tool.section("Learning");
  tool.option("--epoch-steps", cli::count(settings.steps_per_epoch, 1), "Steps collected for an epoch");
  tool.option("--passes", cli::count(settings.passes, 1), "Passes over those steps");
  tool.option("--batch", cli::count(settings.batch, 1), "Steps in a mini-batch");
  tool.option("--learning-rate", cli::number(settings.learning_rate, 0, 1e6),
              "Adam's rate, which falls linearly to 0");
  tool.option("--clip", cli::number(settings.clip, 0, 1), "PPO's limit on the change of a probability ratio");
  tool.option("--gamma", cli::number(settings.gamma, 0, 1), "Discount");
  tool.option("--lambda", cli::number(settings.lambda, 0, 1), "Generalised advantage estimation's decay");
  tool.option("--entropy", cli::number(settings.entropy, 0, 1e6), "Weight of the entropy bonus");
  tool.option("--max-gradient-norm", cli::number(settings.max_gradient_norm, 0, 1e6),
              "Longer gradients are scaled down");
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::train_ppo(job, options); });
}
