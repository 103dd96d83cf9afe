#include "cli/shared_options.h"

namespace coppice::cli {

void add_model(Tool& tool, stages::ModelOptions& options, const std::string& help,
               const std::string& usual_checkpoint) {
  tool.side_input("--model", options.path, help + "; - is standard input");
  const auto parse = [&](const std::string& word) {
    if (word != "best" && word != "last") parse_count(word);
    options.checkpoint = word;
  };
  // --resume compares the weights that this picks, however they were named.
  tool.run_option("--checkpoint", {"best|last|EPOCH", parse, [=] { return usual_checkpoint; }},
                  "Which of the model's checkpoints");
}

void add_label(Tool& tool, std::string& label) {
  tool.option("--label", text(label), "The run's name in evaluate's tables (default: its main options)");
}

void add_search_limits(Tool& tool, stages::LimitOptions& options) {
  tool.option("--instance-time", duration(options.instance_seconds),
              "Time for each instance (default: no limit)");
  tool.option("--max-expansions", count(options.max_expansions),
              "Expansions for each search (default: no limit)");
  tool.option("--memory-limit", size(options.memory_bytes),
              "Memory for searching, shared evenly by the threads (default: 3/4 of what the job may use)");
}

void add_cpu_device(Tool& tool) {
  static std::string device = "auto";
  tool.run_option("--device", choice(device, {"auto", "cpu"}), "These small networks always run on the CPU");
}

void add_training(Tool& tool, stages::TrainOptions& options, const std::string& validation_records) {
  tool.section("Training");
  tool.option(
      "--epochs", count(options.epochs, 0),
      fmt::format(
          "Epochs to train; 0 writes the untrained network (default: {}, or no limit with --time-limit)",
          options.default_epochs));
  tool.run_option("--time-limit", duration(options.seconds),
                  "Training time, summed over resumes (default: none)");
  tool.option("--checkpoint-every", count(options.checkpoint_every, 1),
              "Epochs between validated checkpoints");
  tool.side_input(
      "--validate", options.validate,
      validation_records + " that choose the best checkpoint (default: held back from the input)");
  tool.option("--hold-back", count(options.held_back, 0),
              "The most instances to hold back, and never over a tenth");
  tool.run_option("--log-dir", path(options.log_folder, "DIR"),
                  "Write each epoch's figures here, as JSON lines and for TensorBoard");
  add_model(tool, options.model, "Go on from this model, keeping its network's shape", "last");
  const auto parse_device = [&](const std::string& word) {
    constexpr std::string_view kNumbered = "cuda:";
    if (word.starts_with(kNumbered)) {
      options.device = fmt::format("{}{}", kNumbered, parse_count(word.substr(kNumbered.size())));
    } else {
      choice(options.device, {"auto", "cpu", "cuda"}).parse(word);
    }
  };
  tool.run_option("--device", {"auto|cpu|cuda[:N]", parse_device, [&] { return options.device; }},
                  "Where LibTorch trains");
  tool.add_seed();
  tool.add_threads();
}

}  // namespace coppice::cli
