// Anytime Weighted A* (Hansen and Zhou, 2007), with A* and weighted A* as special cases.
//
// Every open node waits in two queues: by g + w * guide, which finds plans, and by g + bound, whose
// least key is the proven lower bound. The guide touches only the first, so it cannot break a proof.
// A node whose estimate waits for a batch is already in the second, so the bound counts it.
// A state reached again at a lower g becomes a new node, and the space turns the old one away.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/block_array.h"
#include "search/bucket_queue.h"
#include "search/heap_queue.h"
#include "search/settings.h"
#include "search/space.h"

namespace coppice::search {

template <Space S>
class BestFirst {
 public:
  using State = typename S::State;
  using Cost = CostOf<S>;

  struct Node {
    State state;
    Cost g;
    Cost f;  // g + bound
    NodeId parent;
    NodeId open_link;
    NodeId bound_link;
    bool closed;
  };

  // The clock has been running since work on this instance began. The guide may be null.
  BestFirst(S& space, const Settings& settings, Guide* guide, const Stopwatch& clock)
      : space_(space),
        settings_(settings),
        guide_(guide),
        slow_guide_(guide != nullptr && guide->is_slow()),
        clock_(clock),
        g_scale_(static_cast<Real>(kKeysPerCost / settings.weight)) {}

  Result run() {
    if constexpr (requires { space_.known_goal(); }) add(space_.known_goal(), kNoNode);
    const Child<State, Cost> root = space_.root();
    if (root.bound < kNoPlan) open(add(root, kNoNode), static_cast<Real>(root.bound));
    std::optional<StoppedBy> stop;
    while (!stop) stop = step();
    return finish(*stop);
  }

  NodeId size() const { return nodes_.size(); }
  const Node& node(NodeId id) const { return *nodes_.row(id); }

  // The nodes of the best plan, from the root; empty without one.
  std::vector<NodeId> plan_nodes() const {
    std::vector<NodeId> path;
    for (NodeId id = goal_; id != kNoNode; id = node(id).parent) path.push_back(id);
    std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr bool kWide = sizeof(Cost) > sizeof(int32_t);
  using Queue = std::conditional_t<kWide, HeapQueue, BucketQueue>;
  using Real = std::conditional_t<kWide, double, float>;

  static constexpr Cost kNoPlan = kInfiniteAs<Cost>;
  static constexpr float kKeysPerCost = 8;
  static constexpr float kMaxCorrection = 1 << 16;
  static constexpr NodeId kMaxNodes = kNoNode - (1U << 20);
  static constexpr size_t kAnyKey = ~size_t{0};

  std::optional<StoppedBy> step() {
    const NodeId least = top<&Node::bound_link>(by_bound_, incumbent_);
    raise_lower_bound(least == kNoNode ? incumbent_ : node(least).f);
    if (lower_bound_ >= incumbent_) return StoppedBy::kProof;
    if (goal_ != kNoNode &&
        static_cast<double>(incumbent_ - lower_bound_) <= settings_.gap * static_cast<double>(incumbent_))
      return StoppedBy::kGap;

    const bool for_bound = bound_credit_ >= 1;
    const NodeId id = for_bound ? least : top<&Node::open_link>(open_, settings_.first ? goal_key_ : kAnyKey);
    if (id == kNoNode) {
      if (waiting_.empty()) return StoppedBy::kFirst;  // nothing is ahead of the goal
      open_waiting();
      return std::nullopt;
    }
    if (const auto limit = reached_limit()) return limit;

    Node& selected = *nodes_.row(id);
    selected.closed = true;
    if (!space_.enter(selected.state, selected.g)) return std::nullopt;
    expand(id);
    if (goal_ != kNoNode && !settings_.first) bound_credit_ += settings_.bound_share - (for_bound ? 1 : 0);
    return std::nullopt;
  }

  // The first node of a queue that is neither closed nor pruned by the incumbent.
  template <NodeId Node::*kLink>
  NodeId top(Queue& queue, size_t key_limit) {
    for (;;) {
      const NodeId id = queue.top(key_limit);
      if (id == kNoNode || (!node(id).closed && node(id).f < incumbent_)) return id;
      queue.pop(node(id).*kLink);
    }
  }

  void expand(NodeId parent) {
    children_.clear();
    space_.expand(incumbent_, children_);
    ++result_.expansions;
    result_.generated += children_.size();
    if (guide_ == nullptr) {
      for (const auto& child : children_) open(add(child, parent), static_cast<Real>(child.bound));
    } else if constexpr (requires { space_.describe(children_, batch_); }) {
      if (children_.empty()) return;
      space_.describe(children_, batch_);
      guide_->add(batch_);
      for (const auto& child : children_) waiting_.emplace_back(add(child, parent), child.bound);
      if (++batched_ >= settings_.batch) open_waiting();
      if (slow_guide_) next_check_ = 0;
    }
  }

  void open_waiting() {
    estimates_.resize(waiting_.size());
    guide_->estimate(estimates_);
    for (size_t i = 0; i < waiting_.size(); ++i) {
      // The cost to go is never below the bound. fmax also turns NaN into the bound.
      const auto bound = static_cast<Real>(waiting_[i].second);
      open(waiting_[i].first, std::fmin(std::fmax(estimates_[i], bound), bound + kMaxCorrection));
    }
    waiting_.clear();
    batched_ = 0;
  }

  // Gives the new node, or kNoNode if it is not to be expanded.
  NodeId add(const Child<State, Cost>& child, NodeId parent) {
    if (child.g + child.bound >= incumbent_) return kNoNode;  // the pruning rule
    const NodeId id = nodes_.size();
    Node& added = *nodes_.append();
    added = {child.state, child.g, child.g + child.bound, parent, kNoNode, kNoNode, false};
    if (child.is_goal) {
      goal_ = id;
      goal_key_ = key(child.g, 0);
      incumbent_ = child.g;
      record_improvement();
      return kNoNode;
    }
    // A child is never cheaper than its parent promised, which keeps this queue monotone.
    added.f = std::max(added.f, parent == kNoNode ? 0 : node(parent).f);
    added.bound_link = by_bound_.push(added.f, id);
    return id;
  }

  void open(NodeId id, Real estimate) {
    if (id != kNoNode) nodes_.row(id)->open_link = open_.push(key(node(id).g, estimate), id);
  }

  // g + w * estimate, divided by w so that keys stay small at any weight.
  size_t key(Cost g, Real estimate) const {
    return static_cast<int64_t>(static_cast<Real>(g) * g_scale_ + estimate * kKeysPerCost);
  }

  void raise_lower_bound(Cost value) {
    if (value <= lower_bound_) return;
    lower_bound_ = value;
    if (value < kNoPlan) record_improvement();
  }

  void record_improvement() {
    auto& trace = result_.trace;
    if (!trace.empty() && trace.back().expansions == result_.expansions) trace.pop_back();
    // Fine costs raise the bound at almost every expansion. Of such points, about one is kept for each 1%.
    if (kWide && trace.size() > 1 && trace.end()[-2].cost == trace.back().cost &&
        100 * trace.back().expansions < 101 * trace.end()[-2].expansions)
      trace.pop_back();
    trace.push_back(
        {result_.expansions, clock_.seconds(), cost(), in_units(std::max<Cost>(lower_bound_, 0))});
  }

  std::optional<StoppedBy> reached_limit() {
    const Limits& limits = settings_.limits;
    if (result_.expansions >= limits.expansions) return StoppedBy::kExpansions;
    // Counting generated nodes too keeps the checks close together where expansions are slow.
    const uint64_t work = ++selections_ + result_.generated;
    if (work < next_check_) return std::nullopt;
    next_check_ = work + 256;
    throw_if_stopped();
    if (limits.seconds != kForever && clock_.seconds() >= limits.seconds) return StoppedBy::kTime;
    const size_t bytes = nodes_.bytes() + open_.bytes() + by_bound_.bytes() + space_.bytes();
    if (bytes >= limits.bytes || nodes_.size() >= kMaxNodes) return StoppedBy::kMemory;
    return std::nullopt;
  }

  double in_units(Cost value) const {
    if constexpr (requires { space_.costs_per_unit(); })
      return static_cast<double>(value) / space_.costs_per_unit();
    return static_cast<double>(value);
  }

  std::optional<double> cost() const {
    return goal_ == kNoNode ? std::nullopt : std::optional(in_units(incumbent_));
  }

  Result finish(StoppedBy stop) {
    const bool proven = stop == StoppedBy::kProof;
    result_.stopped_by = stop;
    result_.cost = cost();
    if (lower_bound_ < kNoPlan) result_.lower_bound = in_units(lower_bound_);
    if (goal_ == kNoNode) {
      result_.status = proven ? Status::kUnsolvable : Status::kUnsolved;
    } else {
      result_.status = proven ? Status::kOptimal : Status::kSolved;
      std::vector<State> path;
      for (const NodeId id : plan_nodes()) path.push_back(node(id).state);
      result_.plan = space_.plan(path);
    }
    return std::move(result_);
  }

  S& space_;
  Settings settings_;
  Guide* guide_;
  bool slow_guide_;
  const Stopwatch& clock_;
  Real g_scale_;

  BlockArray<Node> nodes_;
  Queue open_;
  Queue by_bound_;
  NodeId goal_ = kNoNode;
  size_t goal_key_ = kAnyKey;
  Cost incumbent_ = kNoPlan;
  Cost lower_bound_ = -1;
  double bound_credit_ = 0;
  uint64_t selections_ = 0;
  uint64_t next_check_ = 0;
  Result result_;

  std::vector<Child<State, Cost>> children_;
  PieceBatch batch_;
  std::vector<std::pair<NodeId, Cost>> waiting_;  // for the guide, each with its bound
  int batched_ = 0;                               // the expansions that they came from
  std::vector<float> estimates_;
};

}  // namespace coppice::search
