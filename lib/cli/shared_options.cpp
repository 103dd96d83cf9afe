#include "cli/shared_options.h"

#include <fmt/ranges.h>

namespace coppice::cli {

std::string for_domains(const std::function<std::string(const Domain&)>& describe) {
  std::vector<std::string> parts;
  for (const Domain* domain : all_domains()) {
    if (const std::string text = describe(*domain); !text.empty())
      parts.push_back(domain->name() + " " + text);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Value checkpoint(std::string& target, const std::string& usual) {
  const auto parse = [&](const std::string& word) {
    if (word != "best" && word != "last") parse_count(word);
    target = word;
  };
  return {"best|last|EPOCH", parse, [&target, usual] { return target.empty() ? usual : target; }};
}

void add_model(Tool& tool, stages::ModelOptions& options, const std::string& help,
               const std::string& usual_checkpoint) {
  tool.side_input("--model", options.path,
                  help + ": a file, - for standard input, or a shipped model's name");
  // --resume compares the weights that this picks, however they were named.
  tool.run_option("--checkpoint", checkpoint(options.checkpoint, usual_checkpoint),
                  "Which of the model's checkpoints");
}

void add_bound(Tool& tool, std::string& bound, const std::string& help) {
  tool.option("--bound", text(bound, "NAME|MODEL"), help);
  tool.may_read(bound, stages::names_a_model);
}

void add_label(Tool& tool, std::string& label) {
  tool.option("--label", text(label), "The run's name in evaluate's tables (default: its main options)");
}

void add_search_limits(Tool& tool, stages::LimitOptions& options, const std::string& usual_expansions) {
  tool.option("--instance-time", duration(options.instance_seconds),
              "Time for each instance (default: no limit)");
  tool.option("--max-expansions", count(options.max_expansions),
              "Expansions for each search (default: " + usual_expansions + ")");
  tool.option("--memory-limit", size(options.memory_bytes),
              "Memory for the tables and the searches, which the threads share evenly (default: 3/4 of what "
              "the job may use)");
}

void add_device(Tool& tool, std::string& device, const std::string& help) {
  const auto parse = [&](const std::string& word) {
    constexpr std::string_view kNumbered = "cuda:";
    if (word.starts_with(kNumbered)) {
      device = fmt::format("{}{}", kNumbered, parse_count(word.substr(kNumbered.size())));
    } else {
      choice(device, {"auto", "cpu", "cuda"}).parse(word);
    }
  };
  tool.run_option("--device", {"auto|cpu|cuda[:N]", parse, [&] { return device; }}, help);
}

void add_trees(Tool& tool, stages::TreeOptions& options, const std::string& usual_budget) {
  using planning::Planner;
  tool.option(
      "--budget", range(options.budget, stages::kLargestBudget),
      fmt::format("Transitions for each step; a range is drawn once an episode (default: {})", usual_budget));
  tool.option("--exploration", number(options.exploration, 0, 1e6),
              fmt::format("Weight of the bonus for rarely taken actions (default: the model's own, else gnn "
                          "{}, alphazero {}, gumbel {}, mcts {})",
                          usual_exploration(Planner::kGnn), usual_exploration(Planner::kAlphaZero),
                          usual_exploration(Planner::kGumbel), usual_exploration(Planner::kMcts)));
  tool.flag("--reuse-tree", options.reuse, "Start each step from the subtree under the last action");
  tool.option("--model-error", number(options.model_error, 0, 1),
              "Share of a tree's transitions that give another action's outcome");
}

void add_choose(Tool& tool, std::string& choose) {
  tool.option("--choose", choice(choose, {"value", "visits"}),
              "How alphazero picks its action (default: the model's own, else visits)");
}

}  // namespace coppice::cli
