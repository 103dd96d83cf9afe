// A network's policy for the state alone, with no search.
#include <stdexcept>

#include "planning/agent.h"
#include "planning/planners.h"

namespace coppice::planning {
namespace {

class StatePolicy : public ForestPlanner {
 public:
  StatePolicy(const Agent& agent, Forest forest, const nn::Items& items)
      : agent_(agent), states_(agent.state_net->encoder, items, agent.shape) {
    for (GrowingTree& tree : forest) tree.set_note_size(agent.shape.actions);
  }

  void update(Trees trees) override {
    ops_.reset();
    const nn::Matrix logits = (*agent_.state_net)(ops_, states_.of(trees));
    for (size_t i = 0; i < trees.size(); ++i)
      std::copy_n(logits.row(i).data(), agent_.shape.actions, trees[i]->notes(0));
  }

  void select(Trees /*trees*/, std::span<GrowingTree::Edge> /*edges*/) override {
    throw std::logic_error("a state policy has no budget");
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    softmax(tree.legal(0), [&](int action) { return tree.notes(0)[action]; }, probabilities);
  }

 private:
  const Agent& agent_;
  NewestStates states_;
  nn::CpuOps ops_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_state_policy(const PlaySettings& settings, Forest forest,
                                                 const nn::Items& items) {
  return std::make_unique<StatePolicy>(*settings.agent, forest, items);
}

}  // namespace coppice::planning
