#include <algorithm>

#include "nn/expansion_net.h"
#include "stages/messages.h"

namespace coppice::stages {
namespace {

void write_tree(const planning::Tree& tree, pb::DecisionTree& message) {
  for (const auto& node : tree.nodes) {
    message.add_parent(node.parent);
    message.add_action(node.action);
    message.add_reward(node.reward);
    message.add_terminal(node.terminal);
  }
  assign(message.mutable_observations(), tree.observations);
  assign(message.mutable_attention(), tree.attention);
  message.set_legal_actions(tree.legal_actions);
  assign(message.mutable_search_policy(), tree.search_policy);
  message.set_search_value(tree.search_value);
  if (tree.choices.made.empty()) return;
  pb::DecisionTree::Choices& choices = *message.mutable_choices();
  for (const auto& choice : tree.choices.made) {
    choices.add_open_actions(choice.open);
    choices.add_actions(choice.action);
    choices.add_log_probabilities(choice.log_probability);
  }
  assign(choices.mutable_contexts(), tree.choices.contexts);
  assign(choices.mutable_terms(), tree.choices.terms);
}

planning::Tree::Choices read_choices(const pb::DecisionTree::Choices& message, int actions) {
  const int64_t size = message.actions_size();
  if (message.open_actions_size() != size || message.log_probabilities_size() != size ||
      message.contexts_size() != size * nn::expansion_context_size(actions) ||
      message.terms_size() != size * actions * nn::kExpansionTerms ||
      std::ranges::any_of(message.actions(),
                          [&](uint32_t action) { return action >= static_cast<uint32_t>(actions); })) {
    throw DataError("a decision tree's choices are malformed");
  }
  planning::Tree::Choices choices{{},
                                  {message.contexts().begin(), message.contexts().end()},
                                  {message.terms().begin(), message.terms().end()}};
  for (int i = 0; i < size; ++i)
    choices.made.push_back(
        {message.open_actions(i), static_cast<int32_t>(message.actions(i)), message.log_probabilities(i)});
  return choices;
}

planning::Tree read_tree(const pb::DecisionTree& message, planning::Shape shape) {
  const int size = message.parent_size();
  bool sound = size > 0 && message.action_size() == size && message.reward_size() == size &&
               message.terminal_size() == size &&
               message.observations_size() == int64_t{size} * shape.observation_size;
  planning::Tree tree{
      {}, {message.observations().begin(), message.observations().end()}, message.legal_actions()};
  for (int i = 0; sound && i < size; ++i) {
    const auto& node = tree.nodes.emplace_back(
        planning::Tree::Node{message.parent(i), message.action(i), message.reward(i), message.terminal(i)});
    sound = i == 0 ? node.parent == -1 && node.action == -1
                   : node.parent >= 0 && node.parent < i && node.action >= 0 && node.action < shape.actions;
  }
  if (!sound || (!message.search_policy().empty() && message.search_policy_size() != shape.actions))
    throw DataError("a decision tree is malformed");
  tree.choices = read_choices(message.choices(), shape.actions);
  tree.search_policy.assign(message.search_policy().begin(), message.search_policy().end());
  tree.search_value = message.search_value();
  return tree;
}

void check_items(const planning::Tree& tree, planning::Shape shape, int32_t count) {
  using Seen = nn::ItemObservation;
  for (size_t first = 0; first < tree.observations.size(); first += shape.observation_size) {
    for (size_t i = Seen::kFirst; i < Seen::distances_at(shape.actions); ++i) {
      const float item = tree.observations[first + i];
      if (!(item >= (i < Seen::kTargets ? 0.0F : -1.0F) && item < static_cast<float>(count)))
        throw DataError("a decision tree names an item that its instance does not have");
    }
  }
}

}  // namespace

void write_message(const planning::Episode& episode, pb::Episode& message) {
  message.set_budget(episode.budget);
  message.set_plan(episode.plan);
  message.set_return_(episode.total_reward);
  message.set_solved(episode.solved);
  message.set_terminal(episode.terminal);
  message.set_transitions(episode.transitions);
  for (const auto& step : episode.steps) {
    message.add_actions(step.action);
    message.add_rewards(step.reward);
    message.add_log_probabilities(step.log_probability);
  }
  for (const planning::Tree& tree : episode.trees) write_tree(tree, *message.add_trees());
}

planning::Episode read_message(const pb::Episode& message, planning::Shape shape, planning::View view) {
  const int steps = message.actions_size();
  if (!message.sampled() || message.trees_size() != steps + (message.terminal() ? 0 : 1)) {
    throw DataError("wanted an episode from expand-trees --act sample with its trees, found {}",
                    message.sampled() ? "one without trees" : "a greedy one");
  }
  if (message.rewards_size() != steps || message.log_probabilities_size() != steps) {
    throw DataError("the episode's actions, rewards and probabilities differ in number");
  }
  planning::Episode episode;
  for (int t = 0; t < steps; ++t) {
    if (message.actions(t) >= static_cast<uint32_t>(shape.actions))
      throw DataError("step {} has an unknown action", t + 1);
    episode.steps.push_back(
        {static_cast<int32_t>(message.actions(t)), message.rewards(t), message.log_probabilities(t)});
  }
  for (const pb::DecisionTree& tree : message.trees()) {
    episode.trees.push_back(read_tree(tree, shape));
    if (shape.item_features > 0) check_items(episode.trees.back(), shape, view.items.count);
  }
  episode.view = std::move(view);
  episode.total_reward = message.return_();
  episode.terminal = message.terminal();
  episode.budget = static_cast<int>(message.budget());
  return episode;
}

}  // namespace coppice::stages
