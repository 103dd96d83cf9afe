#include "planning/value_search.h"

namespace coppice::planning {

ValueSearch::ValueSearch(const PlaySettings& play_settings, Forest forest)
    : settings(play_settings), actions(settings.agent->shape.actions), forest_(forest) {
  for (GrowingTree& tree : forest) tree.set_note_size(Node::size(actions));
}

void ValueSearch::update(Trees trees) {
  const Agent& agent = *settings.agent;
  ops_.reset();
  const nn::Matrix outputs =
      (*agent.state_net)(ops_, newest_observations(ops_, trees, agent.shape.observation_size));
  for (size_t i = 0; i < trees.size(); ++i) {
    GrowingTree& tree = *trees[i];
    if (const ActionSet legal = tree.legal(tree.newest()); legal != 0) {
      const Node added = at(tree, tree.newest());
      const std::span<float> output = outputs.row(i);
      added.value() = added.estimate() = output.back();
      std::copy_n(output.begin(), actions, &added.logit(0));
      softmax(legal, [&](int action) { return output[action]; },
              {&added.prior(0), static_cast<size_t>(actions)});
    }
    back_up(tree);
  }
}

void ValueSearch::back_up(GrowingTree& tree) const {
  const Agent& agent = *settings.agent;
  for (int32_t child = tree.newest(); child > 0; child = tree.nodes[child].parent) {
    const Tree::Node& edge = tree.nodes[child];
    const Node node = at(tree, edge.parent);
    node.q(edge.action) = agent.reward_scale * edge.reward + agent.gamma * at(tree, child).value();
    ++node.visits(edge.action);
    float total = node.estimate();
    for (int action = 0; action < actions; ++action) total += node.visits(action) * node.q(action);
    node.value() = total / (1 + ++node.total_visits());
    if (tree.open(edge.parent) == 0)
      node.value() = node.q(best_action(tree.legal(edge.parent), [&](int action) { return node.q(action); }));
  }
}

}  // namespace coppice::planning
