// The tree policy as search runs it. An expansion changes only the messages on the path from the new
// node to the root, so only those are refreshed, one step up in every tree at a time.
#include <algorithm>
#include <cmath>

#include "planning/learned_expansion.h"

namespace coppice::planning {
namespace {

using nn::Matrix;

// Many rows are one value, for which a call to memcpy costs more than the copy.
void copy_row(const float* from, size_t size, float* to) {
  size == 1 ? void(*to = *from) : void(std::copy_n(from, size, to));
}

class TreePolicy : public ForestPlanner {
 public:
  TreePolicy(const PlaySettings& settings, Forest forest, const nn::Items& items)
      : net_(*settings.agent->tree_policy),
        exploration_(settings.exploration),
        states_(net_.messages.encoder, items, settings.agent->shape),
        probabilities_(net_.actions) {
    for (GrowingTree& tree : forest) tree.set_note_size(state_logits_at_ + net_.actions);
    if (settings.learned_expansion) {
      learned_.emplace(settings, [this](GrowingTree& tree, int32_t node, std::span<float> probabilities) {
        policy_at({&tree, node}, probabilities);
      });
    }
  }

  void update(Trees trees) override {
    places_.clear();
    for (GrowingTree* tree : trees) {
      places_.push_back({tree, tree->newest()});
      if (learned_) LearnedExpansion::update(*tree);
    }
    encode_new_nodes(trees);
    for (;;) {
      std::erase_if(places_, [](Place place) { return place.node == 0; });
      if (places_.empty()) return;
      refresh_messages();
      for (Place& place : places_) place.node = place.tree->nodes[place.node].parent;
    }
  }

  void select(Trees trees, std::span<GrowingTree::Edge> edges) override {
    if (learned_) return learned_->select(trees, edges);
    for (size_t i = 0; i < trees.size(); ++i) edges[i] = descend(*trees[i]);
  }

  void policy(GrowingTree& tree, std::span<float> probabilities) override {
    policy_at({&tree, 0}, probabilities);
  }

  // Equation 5's weights.
  void describe(GrowingTree& tree, Tree& record) override {
    const auto& nodes = tree.nodes;
    std::vector<float>& shares = record.attention;
    shares.assign(nodes.size(), 1);
    std::vector<float> totals(nodes.size());
    for (int32_t node = 1; node <= tree.newest(); ++node)
      totals[nodes[node].parent] += shares[node] = tree.notes(node)[attention_at_];
    for (size_t node = 1; node < nodes.size(); ++node) shares[node] /= totals[nodes[node].parent];
  }

 private:
  // Equation 10, from the root down.
  GrowingTree::Edge descend(GrowingTree& tree) {
    for (int32_t node = 0;;) {
      policy_at({&tree, node}, probabilities_);
      const float bonus = exploration_ * std::sqrt(static_cast<float>(tree.visits(node) - 1));
      const int action = best_action(tree.open(node), [&](int a) {
        return probabilities_[a] + bonus / static_cast<float>(tree.visits(tree.child(node, a)) + 1);
      });
      if (tree.child(node, action) < 0) return {node, action};
      node = tree.child(node, action);
    }
  }

  Matrix load(std::span<const Place> places, size_t at, size_t columns) {
    const Matrix x = ops_.matrix(places.size(), columns);
    for (size_t i = 0; i < x.rows; ++i) copy_row(places[i].notes() + at, columns, x.row(i).data());
    return x;
  }

  void store(Matrix x, size_t at) {
    for (size_t i = 0; i < x.rows; ++i) copy_row(x.row(i).data(), x.columns, places_[i].notes() + at);
  }

  void encode_new_nodes(Trees trees) {
    ops_.reset();
    const nn::States<nn::CpuOps>& states = states_.of(trees);
    const Matrix edges = ops_.matrix(trees.size(), nn::edge_feature_count(net_.actions));
    for (size_t i = 0; i < trees.size(); ++i) {
      const Tree::Node& node = trees[i]->nodes.back();
      nn::write_edge_features(edges.row(i), node.action, node.reward, node.terminal);
    }
    const Matrix encoded = net_.messages.encoder(ops_, states);
    store(net_.messages.edge_input(ops_, encoded, edges), kInputAt);
    store(net_.state_logits(ops_, states, encoded), state_logits_at_);
  }

  void refresh_messages() {
    ops_.reset();
    senders_.clear();
    receivers_.clear();
    for (size_t i = 0; i < places_.size(); ++i) {
      for (int action = 0; action < net_.actions; ++action) {
        const int32_t child = places_[i].tree->child(places_[i].node, action);
        if (child < 0) continue;
        senders_.push_back({places_[i].tree, child});
        receivers_.push_back(static_cast<int32_t>(i));
      }
    }
    const auto& net = net_.messages;
    const Matrix embeddings = net.embed(ops_, load(senders_, message_at_, width_),
                                        load(senders_, attention_at_, 1), receivers_, places_.size());
    const Matrix messages = net.message(ops_, load(places_, kInputAt, 3 * width_), embeddings);
    store(messages, message_at_);
    store(net.attention(ops_, messages), attention_at_);
    store(net_.expanded_logit(ops_, messages), logit_at_);
  }

  // Equations 8 and 9, over the legal actions.
  void policy_at(Place place, std::span<float> probabilities) const {
    const GrowingTree& tree = *place.tree;
    const auto logit = [&](int action) {
      const int32_t child = tree.child(place.node, action);
      const float of_state = place.notes()[state_logits_at_ + action];
      return child < 0 ? of_state : tree.notes(child)[logit_at_] + (net_.corrects_state ? of_state : 0);
    };
    softmax(tree.legal(place.node), logit, probabilities);
  }

  const nn::PolicyNet<nn::CpuOps>& net_;
  float exploration_;
  std::optional<LearnedExpansion> learned_;

  // Where a node's notes keep what is known of it and of the edge above.
  static constexpr size_t kInputAt = LearnedExpansion::kNotes;
  size_t width_ = net_.messages.width;
  size_t message_at_ = kInputAt + 3 * width_;
  size_t attention_at_ = message_at_ + width_;
  size_t logit_at_ = attention_at_ + 1;
  size_t state_logits_at_ = logit_at_ + 1;

  NewestStates states_;
  nn::CpuOps ops_;
  std::vector<Place> places_;
  std::vector<Place> senders_;
  std::vector<int32_t> receivers_;
  std::vector<float> probabilities_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_tree_policy(const PlaySettings& settings, Forest forest,
                                                const nn::Items& items) {
  return std::make_unique<TreePolicy>(settings, forest, items);
}

}  // namespace coppice::planning
