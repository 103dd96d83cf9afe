#include "stages/messages.h"

namespace coppice::stages {
namespace {

// Of a LabelledTree or an Example.
template <class Node>
void add_node(const Node& node, pb::LabelledTree& message) {
  message.add_parent(node.parent);
  message.add_g(node.g);
  message.add_base(node.base);
  message.add_cost_to_go(node.cost_to_go);
  message.add_knowledge(static_cast<pb::LabelledTree::Knowledge>(node.knowledge));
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

void write_message(const training::Example& example, pb::LabelledTree& message) {
  for (const auto& state : example.states) add_node(state, message);
  assign(message.mutable_pieces(), example.pieces);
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

}  // namespace coppice::stages
