#include "stages/messages.h"

#include <algorithm>

#include "nn/expansion_net.h"

namespace coppice::stages {
namespace {

template <class Field, class Values>
void assign(Field* field, const Values& values) {
  field->Assign(values.begin(), values.end());
}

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

using Tensors = google::protobuf::RepeatedPtrField<pb::Tensor>;

void write_weights(const std::vector<nn::Weights>& all, Tensors& tensors) {
  for (const nn::Weights& weights : all) {
    pb::Tensor& tensor = *tensors.Add();
    tensor.set_name(weights.name);
    tensor.set_rows(weights.rows);
    tensor.set_columns(weights.columns);
    assign(tensor.mutable_values(), weights.values);
  }
}

std::vector<nn::Weights> read_weights(const Tensors& tensors) {
  std::vector<nn::Weights> all;
  for (const pb::Tensor& tensor : tensors) {
    all.push_back({tensor.name(),
                   static_cast<int>(tensor.rows()),
                   static_cast<int>(tensor.columns()),
                   {tensor.values().begin(), tensor.values().end()}});
  }
  return all;
}

// Of a LabelledTree or an Example.
template <class Node>
void add_node(const Node& node, pb::LabelledTree& message) {
  message.add_parent(node.parent);
  message.add_g(node.g);
  message.add_base(node.base);
  message.add_cost_to_go(node.cost_to_go);
  message.add_knowledge(static_cast<pb::LabelledTree::Knowledge>(node.knowledge));
}

void write_interim(const training::Interim& interim, pb::Checkpoint::Interim& message) {
  assign(message.mutable_losses(), interim.losses);
  message.mutable_tallies()->insert(interim.tallies.begin(), interim.tallies.end());
  write_weights(interim.target, *message.mutable_target());
  for (const training::Example& example : interim.replay) {
    pb::LabelledTree& tree = *message.add_replay();
    for (const auto& state : example.states) add_node(state, tree);
    assign(tree.mutable_pieces(), example.pieces);
  }
}

training::Interim read_interim(const pb::Checkpoint::Interim& message) {
  training::Interim interim{{message.losses().begin(), message.losses().end()},
                            {message.tallies().begin(), message.tallies().end()},
                            read_weights(message.target())};
  for (const pb::LabelledTree& tree : message.replay())
    interim.replay.push_back(tree.parent().empty() ? training::Example() : read_message(tree));
  return interim;
}

}  // namespace

// The enumerations have the same order on both sides.
static_assert(static_cast<int>(search::Status::kUnsolvable) == pb::Solution::unsolvable);
static_assert(static_cast<int>(search::StoppedBy::kBeam) == pb::Solution::beam);
static_assert(static_cast<int>(search::Knowledge::kDeadEnd) == pb::LabelledTree::dead_end);

void write_message(const search::Result& result, pb::Solution& message) {
  message.set_status(static_cast<pb::Solution::Status>(result.status));
  message.set_stopped_by(static_cast<pb::Solution::StoppedBy>(result.stopped_by));
  if (result.cost) message.set_cost(*result.cost);
  if (result.lower_bound) message.set_lower_bound(*result.lower_bound);
  message.set_plan(result.plan);
  message.set_expansions(result.expansions);
  message.set_generated(result.generated);
  for (const search::TracePoint& point : result.trace) {
    auto& added = *message.add_trace();
    added.set_expansions(point.expansions);
    added.set_seconds(point.seconds);
    if (point.cost) added.set_cost(*point.cost);
    added.set_lower_bound(point.lower_bound);
  }
}

void write_message(const search::LabelledTree& tree, pb::LabelledTree& message) {
  write_message(tree.result, *message.mutable_solution());
  for (const auto& node : tree.nodes) {
    add_node(node, message);
    message.mutable_pieces()->Add(node.pieces.begin(), node.pieces.end());
  }
}

training::Example read_message(const pb::LabelledTree& tree) {
  training::Example example{{}, {}, {tree.pieces().begin(), tree.pieces().end()}};
  const int nodes = tree.parent_size();
  bool sound = nodes > 0 && tree.g_size() == nodes && tree.base_size() == nodes &&
               tree.cost_to_go_size() == nodes && tree.knowledge_size() == nodes && !tree.pieces().empty() &&
               tree.pieces_size() % nodes == 0;
  for (int i = 0; sound && i < nodes; ++i) {
    sound = i == 0 || (tree.parent(i) >= 0 && tree.parent(i) < i);
    example.states.push_back({tree.parent(i), tree.g(i), tree.base(i), tree.cost_to_go(i),
                              static_cast<search::Knowledge>(tree.knowledge(i))});
  }
  if (!sound) throw DataError("the labelled tree is malformed");
  return example;
}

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

void write_message(const training::Checkpoint& checkpoint, pb::Checkpoint& message) {
  const nn::Model& model = checkpoint.model;
  message.set_domain(model.domain);
  message.set_network(model.network);
  message.mutable_shape()->insert(model.shape.begin(), model.shape.end());
  write_weights(model.weights, *message.mutable_weights());
  if (checkpoint.interim) write_interim(*checkpoint.interim, *message.mutable_interim());
  auto& optimiser = *message.mutable_optimiser();
  assign(optimiser.mutable_steps(), checkpoint.optimiser.steps);
  assign(optimiser.mutable_first_moments(), checkpoint.optimiser.first_moments);
  assign(optimiser.mutable_second_moments(), checkpoint.optimiser.second_moments);
  message.set_train_seed(checkpoint.seed);
  message.set_epoch(checkpoint.epoch);
  message.set_train_seconds(checkpoint.seconds);
  if (checkpoint.validation_score) message.set_validation_score(*checkpoint.validation_score);
  message.mutable_metrics()->insert(checkpoint.metrics.begin(), checkpoint.metrics.end());
}

training::Checkpoint read_message(const pb::Checkpoint& message) {
  const auto& optimiser = message.optimiser();
  training::Checkpoint checkpoint{
      {message.domain(),
       message.network(),
       {message.shape().begin(), message.shape().end()},
       read_weights(message.weights())},
      {{optimiser.steps().begin(), optimiser.steps().end()},
       {optimiser.first_moments().begin(), optimiser.first_moments().end()},
       {optimiser.second_moments().begin(), optimiser.second_moments().end()}},
      message.train_seed(),
      static_cast<int>(message.epoch()),
      message.train_seconds(),
      message.has_validation_score() ? std::optional(message.validation_score()) : std::nullopt,
      {message.metrics().begin(), message.metrics().end()}};
  if (message.has_interim()) checkpoint.interim = read_interim(message.interim());
  return checkpoint;
}

}  // namespace coppice::stages
