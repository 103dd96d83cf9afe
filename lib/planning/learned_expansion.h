// Descends every tree by the expansion network, one level at a time. Its inputs are kept up to date along the
// path of each new node, so an expansion costs time in proportion to its depth.
#pragma once

#include <functional>

#include "planning/agent.h"
#include "planning/planners.h"

namespace coppice::planning {

class LearnedExpansion {
 public:
  // Gives the tree policy's probabilities at a node.
  using Policy = std::function<void(GrowingTree&, int32_t node, std::span<float>)>;

  // This uses the first so many of a node's notes.
  static constexpr size_t kNotes = 3;

  LearnedExpansion(const PlaySettings& settings, Policy policy)
      : settings_(settings), policy_(std::move(policy)) {}

  static void update(GrowingTree& tree);
  // Choices are drawn even in a greedy episode: the likeliest alone would grow other trees than training saw.
  // A sampled episode's are added to its tree's `choices`.
  void select(Trees trees, std::span<GrowingTree::Edge> edges);

 private:
  struct Descent {
    size_t tree;
    int32_t node = 0;
    float depth = 0;
    float reward = 0;       // on the path so far
    float probability = 1;  // of the path, by the tree policy
  };

  void describe_context(const GrowingTree& tree, const Descent& descent, std::span<float> context);
  void describe_actions(const GrowingTree& tree, int32_t node, std::span<const float> policy,
                        std::span<float> terms) const;
  int choose(GrowingTree& tree, int32_t node, std::span<const float> context, std::span<const float> terms,
             std::span<const float> logits) const;

  const PlaySettings& settings_;
  Policy policy_;
  int actions_ = settings_.agent->shape.actions;
  nn::CpuOps ops_;
  std::vector<Descent> descents_;
  std::vector<float> traces_;  // [trees, edge features]: those of the path, fading towards the root
};

}  // namespace coppice::planning
