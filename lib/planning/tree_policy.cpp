// The tree policy as search runs it. An expansion changes only the messages on the path from the new
// node to the root, so only those are refreshed, one step up in every tree at a time.
#include <algorithm>
#include <cmath>

#include "planning/planners.h"

namespace coppice::planning {
namespace {

using nn::Matrix;

class TreePolicy : public ForestPlanner {
 public:
  TreePolicy(const nn::PolicyNet<nn::CpuOps>& net, float exploration, std::span<const GrowingTree> forest)
      : net_(net),
        exploration_(exploration),
        forest_(forest),
        width_(net.messages.width),
        message_at_(3 * width_),
        attention_at_(4 * width_),
        logit_at_(attention_at_ + 1),
        state_logits_at_(logit_at_ + 1),
        record_size_(state_logits_at_ + net.actions),
        records_(forest.size()),
        probabilities_(net.actions) {}

  void update(std::span<const size_t> trees) override {
    places_.clear();
    for (const size_t tree : trees) {
      const size_t nodes = forest_[tree].nodes.size();
      records_[tree].resize(nodes * record_size_);
      places_.push_back({tree, static_cast<int32_t>(nodes) - 1});
    }
    encode_new_nodes();
    for (;;) {
      std::erase_if(places_, [](Place place) { return place.node == 0; });
      if (places_.empty()) return;
      refresh_messages();
      for (Place& place : places_) place.node = forest_[place.tree].nodes[place.node].parent;
    }
  }

  // Equation 10, from the root down.
  GrowingTree::Edge select(size_t index, Rng& /*rng*/) override {
    const GrowingTree& tree = forest_[index];
    for (int32_t node = 0;;) {
      softmax({index, node}, probabilities_);
      const float bonus = exploration_ * std::sqrt(static_cast<float>(tree.visits(node) - 1));
      const int action = best_action(tree.open(node), [&](int a) {
        return probabilities_[a] + bonus / static_cast<float>(tree.visits(tree.child(node, a)) + 1);
      });
      if (tree.child(node, action) < 0) return {node, action};
      node = tree.child(node, action);
    }
  }

  void policy(size_t tree, std::span<float> probabilities) override { softmax({tree, 0}, probabilities); }

  // Equation 5's weights.
  std::vector<float> attention(size_t tree) override {
    const auto& nodes = forest_[tree].nodes;
    std::vector<float> shares(nodes.size(), 1);
    std::vector<float> totals(nodes.size());
    for (int32_t node = 1; node < std::ssize(nodes); ++node)
      totals[nodes[node].parent] += shares[node] = record({tree, node})[attention_at_];
    for (size_t node = 1; node < nodes.size(); ++node) shares[node] /= totals[nodes[node].parent];
    return shares;
  }

 private:
  struct Place {
    size_t tree;
    int32_t node;
  };

  // What is kept for a node and the edge above it: [edge input, message, attention, logit, state logits].
  float* record(Place place) { return &records_[place.tree][place.node * record_size_]; }

  Matrix load(std::span<const Place> places, size_t at, size_t columns) {
    const Matrix x = ops_.matrix(places.size(), columns);
    for (size_t i = 0; i < x.rows; ++i) std::copy_n(record(places[i]) + at, columns, x.row(i).data());
    return x;
  }

  void store(Matrix x, size_t at) {
    for (size_t i = 0; i < x.rows; ++i) std::ranges::copy(x.row(i), record(places_[i]) + at);
  }

  void encode_new_nodes() {
    ops_.reset();
    const Matrix observations = ops_.matrix(places_.size(), net_.observation_size);
    const Matrix edges = ops_.matrix(places_.size(), nn::edge_feature_count(net_.actions));
    for (size_t i = 0; i < places_.size(); ++i) {
      const GrowingTree& tree = forest_[places_[i].tree];
      std::ranges::copy(std::span(tree.observations).last(observations.columns), observations.row(i).begin());
      const Tree::Node& node = tree.nodes.back();
      nn::write_edge_features(edges.row(i), node.action, node.reward, node.terminal);
    }
    const Matrix encoded = net_.messages.encode(ops_, observations);
    store(net_.messages.edge_input(ops_, encoded, edges), 0);
    store(net_.state_logits(ops_, encoded), state_logits_at_);
  }

  void refresh_messages() {
    ops_.reset();
    senders_.clear();
    receivers_.clear();
    for (size_t i = 0; i < places_.size(); ++i) {
      for (int action = 0; action < net_.actions; ++action) {
        const int32_t child = forest_[places_[i].tree].child(places_[i].node, action);
        if (child < 0) continue;
        senders_.push_back({places_[i].tree, child});
        receivers_.push_back(static_cast<int32_t>(i));
      }
    }
    const auto& net = net_.messages;
    const Matrix embeddings = net.embed(ops_, load(senders_, message_at_, width_),
                                        load(senders_, attention_at_, 1), receivers_, places_.size());
    const Matrix messages = net.message(ops_, load(places_, 0, 3 * width_), embeddings);
    store(messages, message_at_);
    store(net.attention(ops_, messages), attention_at_);
    store(net_.expanded_logit(ops_, messages), logit_at_);
  }

  // Equations 8 and 9, over the legal actions.
  void softmax(Place place, std::span<float> probabilities) {
    const GrowingTree& tree = forest_[place.tree];
    for (int action = 0; action < net_.actions; ++action) {
      const int32_t child = tree.child(place.node, action);
      const float logit =
          child < 0 ? record(place)[state_logits_at_ + action] : record({place.tree, child})[logit_at_];
      const bool legal = (tree.legal(place.node) >> action & 1) != 0;
      probabilities[action] = legal ? logit : -std::numeric_limits<float>::infinity();
    }
    const float largest = std::ranges::max(probabilities);
    float total = 0;
    for (float& value : probabilities) total += value = value == largest ? 1 : std::exp(value - largest);
    for (float& value : probabilities) value /= total;
  }

  const nn::PolicyNet<nn::CpuOps>& net_;
  float exploration_;
  std::span<const GrowingTree> forest_;
  size_t width_, message_at_, attention_at_, logit_at_, state_logits_at_, record_size_;
  std::vector<std::vector<float>> records_;  // [tree][node, record_size_]

  nn::CpuOps ops_;
  std::vector<Place> places_;
  std::vector<Place> senders_;
  std::vector<int32_t> receivers_;
  std::vector<float> probabilities_;
};

}  // namespace

std::unique_ptr<ForestPlanner> make_tree_policy(const nn::PolicyNet<nn::CpuOps>& net, float exploration,
                                                std::span<const GrowingTree> forest) {
  return std::make_unique<TreePolicy>(net, exploration, forest);
}

}  // namespace coppice::planning
