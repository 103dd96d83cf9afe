// A network's policy for the state alone, with no search.
#include <stdexcept>

#include "planning/agent.h"
#include "planning/planners.h"

namespace coppice::planning {
namespace {

class StatePolicy : public ForestPlanner {
 public:
  StatePolicy(const Agent& agent, Forest forest) : agent_(agent) {
    for (GrowingTree& tree : forest) tree.set_note_size(agent.shape.actions);
  }

  void update(Trees trees) override {
    ops_.reset();
    const nn::Matrix logits =
        (*agent_.state_net)(ops_, newest_observations(ops_, trees, agent_.shape.observation_size));
    for (size_t i = 0; i < trees.size(); ++i)
      std::copy_n(logits.row(i).data(), agent_.shape.actions, trees[i]->notes(0));
  }

  void select(Trees /*trees*/, std::span<GrowingTree::Edge> /*edges*/) override {
    throw std::logic_error("a state policy has no budget");
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    softmax(
        tree.legal(0), [&](int action) { return tree.notes(0)[action]; }, probabilities);
  }

 private:
  const Agent& agent_;
  nn::CpuOps ops_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_state_policy(const PlaySettings& settings, Forest forest) {
  return std::make_unique<StatePolicy>(*settings.agent, forest);
}

}  // namespace coppice::planning
