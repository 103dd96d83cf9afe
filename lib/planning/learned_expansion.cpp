#include "planning/learned_expansion.h"

#include <array>
#include <cstring>

namespace coppice::planning {
namespace {

// Of the subtree at a node: its height, its terminal nodes, and the most reward from the node down to a leaf.
enum Note { kHeight, kEndings, kBestBelow };

// Every input is bounded, so trees larger than any in training give none that is far out of range.
float squash(float value, float half_way = 1) { return value / (std::abs(value) + half_way); }

float best_through(const GrowingTree& tree, int32_t node) {
  return tree.nodes[node].reward + tree.notes(node)[kBestBelow];
}

}  // namespace

void LearnedExpansion::update(GrowingTree& tree) {
  const float ending = tree.nodes.back().terminal ? 1 : 0;
  tree.notes(tree.newest())[kEndings] = ending;
  for (int32_t child = tree.newest(); child > 0; child = tree.nodes[child].parent) {
    const int32_t node = tree.nodes[child].parent;
    float* notes = tree.notes(node);
    notes[kHeight] = std::max(notes[kHeight], tree.notes(child)[kHeight] + 1);
    notes[kEndings] += ending;
    float best = best_through(tree, child);
    for_each_action(tree.legal(node), [&](int action) {
      const int32_t other = tree.child(node, action);
      best = std::max(best, best_through(tree, other < 0 ? child : other));
    });
    notes[kBestBelow] = best;
  }
}

void LearnedExpansion::describe_context(const GrowingTree& tree, const Descent& descent,
                                        std::span<float> context) {
  constexpr float kFading = 0.7F;
  const size_t size = nn::edge_feature_count(actions_);
  const Tree::Node& edge = tree.nodes[descent.node];
  nn::write_edge_features(context.first(size), edge.action, squash(edge.reward), edge.terminal);
  for (size_t i = 0; i < size; ++i) {
    float& trace = traces_[descent.tree * size + i];
    context[size + i] = trace = kFading * trace + (1 - kFading) * context[i];
  }
  const float* here = tree.notes(descent.node);
  const float* root = tree.notes(0);
  const auto nodes = static_cast<float>(tree.visits(0));
  const std::array<float, nn::kTreeSummarySize> summary{
      descent.node == 0 ? 1.0F : 0.0F,
      squash(descent.depth, 4),
      descent.probability,
      squash(static_cast<float>(tree.budget - tree.spent), 4),
      1 - static_cast<float>(tree.visits(descent.node)) / nodes,
      squash(root[kEndings] - here[kEndings]),
      squash(root[kHeight] - here[kHeight] - descent.depth),
      squash(root[kBestBelow] - here[kBestBelow] - descent.reward)};
  std::memcpy(context.last(summary.size()).data(), summary.data(), sizeof(summary));
}

void LearnedExpansion::describe_actions(const GrowingTree& tree, int32_t node, std::span<const float> policy,
                                        std::span<float> terms) const {
  const float* here = tree.notes(node);
  for (int action = 0; action < actions_; ++action) {
    std::array<float, nn::kExpansionTerms> row{policy[action]};
    if (const int32_t child = tree.child(node, action); child >= 0) {
      const float* below = tree.notes(child);
      row = {policy[action],
             1,
             static_cast<float>(tree.visits(child)) / static_cast<float>(tree.visits(node) - 1),
             squash(below[kEndings]),
             squash(below[kHeight] + 1 - here[kHeight]),
             squash(best_through(tree, child) - here[kBestBelow])};
    }
    row.back() = action == tree.nodes[node].action ? 1 : 0;
    std::memcpy(&terms[action * row.size()], row.data(), sizeof(row));
  }
}

int LearnedExpansion::choose(GrowingTree& tree, int32_t node, std::span<const float> context,
                             std::span<const float> terms, std::span<const float> logits) const {
  const ActionSet open = tree.open(node);
  const auto logit = [&](int action) { return logits[action]; };
  if (is_single(open)) return std::countr_zero(open);
  ByAction chances;
  const int action = unrolled(open, [&](auto set) {
    softmax_within(set, logit, chances);
    return draw_action(set, tree.rng, [&](int a) { return chances[a]; });
  });
  if (settings_.sample && settings_.keep_trees) {
    Tree::Choices& choices = tree.choices;
    choices.made.push_back({open, action, std::log(chances[action])});
    choices.contexts.append_range(context);
    choices.terms.append_range(terms);
  }
  return action;
}

void LearnedExpansion::select(Trees trees, std::span<GrowingTree::Edge> edges) {
  traces_.assign(trees.size() * nn::edge_feature_count(actions_), 0);
  for (size_t i = 0; i < trees.size(); ++i) descents_.push_back({i});
  while (!descents_.empty()) {
    ops_.reset();
    const nn::Matrix policies = ops_.matrix(descents_.size(), actions_);
    const nn::Matrix contexts = ops_.matrix(descents_.size(), nn::expansion_context_size(actions_));
    const nn::Matrix terms = ops_.matrix(descents_.size(), actions_ * nn::kExpansionTerms);
    for (size_t i = 0; i < descents_.size(); ++i) {
      GrowingTree& tree = *trees[descents_[i].tree];
      policy_(tree, descents_[i].node, policies.row(i));
      describe_context(tree, descents_[i], contexts.row(i));
      describe_actions(tree, descents_[i].node, policies.row(i), terms.row(i));
    }
    const nn::Matrix logits = settings_.agent->expansion->logits(ops_, contexts, terms);
    for (size_t i = 0; i < descents_.size(); ++i) {
      Descent& descent = descents_[i];
      GrowingTree& tree = *trees[descent.tree];
      const int action = choose(tree, descent.node, contexts.row(i), terms.row(i), logits.row(i));
      edges[descent.tree] = {descent.node, action};
      descent.node = tree.child(descent.node, action);
      if (descent.node < 0) continue;
      ++descent.depth;
      descent.reward += tree.nodes[descent.node].reward;
      descent.probability *= policies.row(i)[action];
    }
    std::erase_if(descents_, [](const Descent& descent) { return descent.node < 0; });
  }
}

}  // namespace coppice::planning
