#include "planning/value_search.h"

namespace coppice::planning {

ValueSearch::ValueSearch(const PlaySettings& play_settings, Forest forest, const nn::Items& items)
    : settings(play_settings),
      actions(settings.agent->shape.actions),
      forest_(forest),
      states_(settings.agent->state_net->encoder, items, settings.agent->shape) {
  for (GrowingTree& tree : forest) tree.set_note_size(Node::size(actions));
}

void ValueSearch::evaluate(Trees trees) {
  ops_.reset();
  const nn::Matrix outputs = (*settings.agent->state_net)(ops_, states_.of(trees));
  for (size_t i = 0; i < trees.size(); ++i) {
    GrowingTree& tree = *trees[i];
    if (tree.legal(tree.newest()) == 0) continue;
    unrolled(tree.legal(tree.newest()), [&](auto legal) {
      const Node added = at(tree, tree.newest());
      const std::span<float> output = outputs.row(i);
      added.value() = added.estimate() = output.back();
      ByAction priors;
      softmax_within(legal, [&](int action) { return added.logit(action) = output[action]; }, priors);
      for_each_action(legal, [&](int action) { added.prior(action) = priors[action]; });
      choose_next(tree, tree.newest(), legal, [&](int action) { return output[action]; });
    });
  }
}

}  // namespace coppice::planning
