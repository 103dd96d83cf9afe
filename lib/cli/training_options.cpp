#include "cli/training_options.h"

namespace coppice::cli {

void add_episode_training(Tool& tool, stages::EpisodeTrainOptions& options, const std::string& usual_budget) {
  training::EpisodeSettings& settings = options.settings;
  add_trees(tool, options.trees, usual_budget);
  tool.option("--item-width", layer_width(options.sizes.item_width),
              "Width of the attention encoder, for tsp");
  tool.option("--item-layers", count(options.sizes.item_layers, 1), "Layers of the attention encoder");
  tool.section("Learning");
  tool.option("--reward-scale", number(options.reward_scale, 1e-9, 1e6),
              fmt::format("Factor on the rewards that the value learns (default: the model's own, else {})",
                          by_domain(&planning::Tuning::reward_scale)));
  tool.option("--episode-steps", count(options.episode_steps, 1),
              fmt::format("Steps at which training cuts an episode short (default: {})",
                          by_domain(&planning::Tuning::episode_steps)));
  tool.option("--epoch-steps", count(settings.steps_per_epoch, 1), "Steps collected for an epoch");
  tool.option(
      "--passes", count(settings.passes, 1),
      fmt::format(
          "Passes over those steps (default: {}, or 1 where train-ppo collects with learned expansion)",
          training::kUsualPasses));
  tool.option("--batch", count(settings.batch, 1), "Steps in a mini-batch");
  tool.option(
      "--learning-rate", number(settings.learning_rate, 0, 1e6),
      fmt::format(
          "Adam's rate, which falls linearly to 0 (default: {}; twice that where the default is 1 pass)",
          by_domain(&planning::Tuning::learning_rate)));
  tool.option(
      "--gamma", number(options.gamma, 0, 1),
      fmt::format("Discount (default: the model's own, else {})", by_domain(&planning::Tuning::gamma)));
  tool.option("--lambda", number(settings.lambda, 0, 1),
              fmt::format("Decay of the weight on later rewards, as against values (default: {})",
                          by_domain(&planning::Tuning::lambda)));
  tool.option("--max-gradient-norm", number(settings.max_gradient_norm, 0, 1e6),
              "Longer gradients are scaled down");
}

void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records,
                  const std::string& usual_held_back) {
  tool.section("Training");
  tool.option(
      "--epochs", count(options.epochs, 0),
      fmt::format(
          "Epochs to train; 0 writes the untrained network (default: {}, or no limit with --time-limit)",
          options.default_epochs));
  tool.run_option("--time-limit", duration(options.seconds),
                  "Training time, summed over resumes (default: none)");
  tool.option(
      "--checkpoint-every", count(options.checkpoint_every, 1),
      fmt::format("Epochs between validated checkpoints (default: {}, doubling at epoch {}, {} and so on)",
                  options.first_interval, 20 * options.first_interval, 40 * options.first_interval));
  tool.side_input(
      "--validate", options.validate,
      validation_records + " that choose the best checkpoint (default: held back from the input)");
  tool.option(
      "--hold-back", count(options.held_back, 0),
      fmt::format("The most instances to hold back, and never over a tenth (default: {})", usual_held_back));
  tool.run_option("--log-dir", path(options.log_folder, "DIR"),
                  "Write each epoch's figures here, as JSON lines and for TensorBoard");
  add_model(tool, options.model, "Go on from this model, keeping its network's shape", "last");
  add_device(tool, options.device, "Where LibTorch trains");
  tool.add_seed();
  tool.add_threads();
}

}  // namespace coppice::cli
