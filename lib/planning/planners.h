// Planners choose where to expand a tree and which action to take from it. Each serves a forest of
// trees that advance in step, so that a network layer is one matrix product for all of them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "nn/cpu_ops.h"
#include "nn/encoder.h"
#include "planning/actions.h"
#include "planning/episode.h"
#include "planning/growing_tree.h"

namespace coppice::planning {

using Forest = std::span<GrowingTree>;
using Trees = std::span<GrowingTree* const>;

struct Place {
  GrowingTree* tree;
  int32_t node;

  float* notes() const { return tree->notes(node); }
};

class ForestPlanner {
 public:
  virtual ~ForestPlanner() = default;

  // Each of these trees has one more node. In a restarted tree that is its root.
  virtual void update(Trees trees) = 0;
  // A step's search starts, from a root that has been updated.
  virtual void begin(GrowingTree& /*tree*/) {}
  // The edge to expand next in each tree. Each must have one left.
  virtual void select(Trees trees, std::span<GrowingTree::Edge> edges) = 0;
  // The chance of taking each action at the root.
  virtual void policy(GrowingTree& tree, std::span<float> probabilities) = 0;
  // Adds what only the planner knows to a finished tree's record.
  virtual void describe(GrowingTree& /*tree*/, Tree& /*record*/) {}
};

// A planner refers to the settings and the forest, which must outlive it.
std::unique_ptr<ForestPlanner> make_tree_policy(const PlaySettings& settings, Forest forest,
                                                const nn::Items& items);
std::unique_ptr<ForestPlanner> make_mcts(const PlaySettings& settings, Forest forest);
std::unique_ptr<ForestPlanner> make_state_policy(const PlaySettings& settings, Forest forest,
                                                 const nn::Items& items);
std::unique_ptr<ForestPlanner> make_alphazero(const PlaySettings& settings, Forest forest,
                                              const nn::Items& items);
std::unique_ptr<ForestPlanner> make_gumbel(const PlaySettings& settings, Forest forest,
                                           const nn::Items& items);

std::unique_ptr<ForestPlanner> make_planner(const PlaySettings& settings, Forest forest,
                                            const nn::Items& items);

// The states at the trees' newest nodes, as a network reads them.
class NewestStates {
 public:
  // Runs the encoder on the forest's items.
  NewestStates(const nn::Encoder<nn::CpuOps>& encoder, const nn::Items& items, Shape shape);

  // Valid until the next call.
  const nn::States<nn::CpuOps>& of(Trees trees);

 private:
  size_t observation_size_;
  nn::CpuOps table_ops_;
  nn::States<nn::CpuOps> states_;
  std::vector<float> observations_;
  std::vector<int32_t> first_items_;
};

}  // namespace coppice::planning
