#include "cli/training_options.h"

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
  training::PpoSettings& ppo = options.ppo;
  tool.add_inputs("Instances or episodes");
  cli::add_training(tool, options.train, "Instances", cli::by_domain(&planning::Tuning::held_back));
  tool.section("Policy");
  tool.option("--policy", cli::choice(options.policy, {"tree", "state"}),
              "A graph network over the search tree, or no search (default: the model's own, else tree)");
  tool.option("--expansion", cli::choice(options.expansion, {"paper", "learned"}),
              "The policy plus a bonus for rarely taken actions, or a policy of its own (default: the "
              "model's own, else learned)");
  tool.option("--readout", cli::choice(options.readout, {"paper", "added"}),
              "Whether an expanded action's logit replaces the state's or is added to it (default: the "
              "model's own, else added with learned expansion)");
  tool.option("--message-dropout", cli::number(ppo.message_dropout, 0, 1),
              "Chance of dropping each message in an update");
  tool.option("--width", cli::layer_width(options.width),
              fmt::format("Width of every layer (default: {}; {} for a state policy)",
                          cli::by_domain(&planning::Tuning::tree_width), stages::PpoOptions::kStateWidth));
  cli::add_episode_training(tool, options, "0-20, or 20 with --message-dropout");
  tool.option("--clip", cli::number(ppo.clip, 0, 1), "PPO's limit on the change of a probability ratio");
  tool.option(
      "--entropy", cli::number(ppo.entropy, 0, 1e6),
      fmt::format("Weight of the entropy bonus (default: {}; 0.3 of that where the default is 1 pass)",
                  cli::by_domain(&planning::Tuning::entropy)));
  tool.option("--expansion-learning-rate", cli::number(ppo.expansion_learning_rate, 0, 1e6),
              fmt::format("Adam's rate for the expansion policy (default: {})",
                          cli::by_domain(&planning::Tuning::expansion_learning_rate)));
  tool.option("--persistence", cli::number(options.persistence, 0, 100),
              fmt::format("An untrained expansion policy's taste for repeating an action (default: {})",
                          cli::by_domain(&planning::Tuning::persistence)));
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::train_ppo(job, options); });
}
