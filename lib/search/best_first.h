// The search engine: Anytime Weighted A* (Hansen and Zhou, 2007) with A* and weighted A* as special cases,
// ARA* (Likhachev, Gordon and Thrun, 2003), and the searches of layers.h. They differ only in the next node
// to expand.
//
// Every open node waits in two queues: by g + w * guide, which finds plans, and by g + bound, whose
// least key is the proven lower bound. The guide touches only the first, so it cannot break a proof.
// A node that waits for a batch or for ARA*'s next round, or that a beam has left, is still in the second, so
// the bound counts it. For A* the two are the same, and only the second is kept. A state reached again at a
// lower g becomes a new node, and the space turns the old one away.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "core/block_array.h"
#include "search/heap_queue.h"
#include "search/layers.h"
#include "search/ledger.h"
#include "search/state_table.h"

namespace coppice::search {

template <Space S>
class BestFirst {
 public:
  using State = S::State;
  using Cost = CostOf<S>;

  struct Node {
    Cost g;
    State state;
    NodeId parent;
    NodeId bound_link;
  };
  // What A* does without.
  struct Standing {
    Cost f;            // g + bound
    NodeId open_link;  // or in layers, the depth
    bool closed;
  };

  // The clock has been running since work on this instance began. The guide may be null.
  BestFirst(S& space, const Settings& settings, Guide* guide, const Stopwatch& clock)
      : space_(space),
        settings_(settings),
        guide_(guide),
        ledger_(settings, clock, costs_per_unit(space)),
        is_astar_(settings.algorithm == Algorithm::kAwa && settings.weight == 1 && guide == nullptr &&
                  !settings.keeps_tree),
        by_depth_(settings.algorithm == Algorithm::kRectangle || settings.algorithm == Algorithm::kBeam),
        layers_(settings) {
    set_weight(settings.weight);
    if (kShowsStates && guide != nullptr && settings.puts_off_guide && !by_depth_ && guide->set_up_cost() > 0)
      later_guide_ = std::exchange(guide_, nullptr);
  }

  Result run() {
    if constexpr (requires { space_.known_plan(); }) adopt(space_.known_plan());
    const Child<State, Cost> root = space_.root();
    const NodeId id = add(root, kNoNode, 0);
    if (!is_astar_) open(id, static_cast<Real>(root.bound));
    if (is_astar_) {
      while (!astar_step()) {
      }
    } else {
      run_steps();
    }

    Result result = ledger_.finish();
    std::vector<State> path;
    for (const NodeId on_plan : plan_nodes()) path.push_back(nodes_[on_plan].state);
    result.plan = path.empty() ? std::move(adopted_plan_) : space_.plan(path);
    return result;
  }

  // For labelling, with Settings::keeps_tree.
  NodeId size() const { return nodes_.size(); }
  const Node& node(NodeId id) const { return nodes_[id]; }
  const Standing& standing(NodeId id) const { return standings_[id]; }

  // The ends of the plans found, each better than the one before.
  const std::vector<NodeId>& goals() const { return goals_; }

  // The nodes of the best plan, from the root; empty without one, or if it was found outside the search.
  std::vector<NodeId> plan_nodes() const {
    std::vector<NodeId> path;
    for (NodeId id = goals_.empty() ? kNoNode : goals_.back(); id != kNoNode; id = nodes_[id].parent)
      path.push_back(id);
    std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr bool kWide = sizeof(Cost) > sizeof(int32_t);
  using Queue = std::conditional_t<kWide, HeapQueue, BucketQueue>;
  using Real = std::conditional_t<kWide, double, float>;
  static constexpr float kKeysPerCost = 8;
  static constexpr float kMaxCorrection = 1 << 16;
  static constexpr NodeId kMaxNodes = kInfinite - (1U << 20);
  static constexpr bool kPrefetches = requires(S space, State state) { space.prefetch(state); };
  static constexpr bool kShowsStates = requires(S space, State state) { space.pieces(state); };
  static constexpr size_t kTies = kPrefetches ? 64 : 1;
  static constexpr size_t kAnyKey = ~size_t{0};
  static constexpr size_t kEstimatedTogether = 256;

  // A* on a space that can prefetch, whose costs are small, breaks ties towards the goal. Elsewhere the
  // newest wins.
  size_t bound_key(Cost f, Cost g) const {
    return kPrefetches && is_astar_ ? static_cast<size_t>(f) * kTies + std::min<size_t>(f - g, kTies - 1) : f;
  }

  // A step gives true if the search is over.
  // Once such a search is large, it takes several nodes of the least f at once, so that their waits for
  // memory overlap.
  bool astar_step() {
    NodeId id = by_bound_.top(ledger_.incumbent() * kTies);
    const Cost f = id == kNoNode ? ledger_.incumbent() : static_cast<Cost>(by_bound_.top_key() / kTies);
    if (ledger_.raise_lower_bound(f)) return true;

    std::array<NodeId, kPrefetches ? 16 : 1> taken;
    const size_t most = std::min<size_t>(taken.size(), 1 + ledger_.expansions() / 1024);
    size_t count = 0;
    do {
      taken[count++] = id;
      by_bound_.pop(nodes_[id].bound_link);
      if constexpr (kPrefetches) space_.prefetch(nodes_[id].state);
    } while (count < most && (id = by_bound_.top((f + 1) * kTies)) != kNoNode);

    for (size_t i = 0; i < count && f < ledger_.incumbent(); ++i) {
      if (reached_limit()) return true;
      if (!generate(taken[i])) continue;
      for (const auto& child : children_) add(child, taken[i], f);
    }
    return false;
  }

  // A limit may also be met within a guide's work, which leaves the plan and the bound as they were.
  void run_steps() {
    struct LimitReached : std::exception {};
    Guide* const guide = guide_ != nullptr ? guide_ : later_guide_;
    LimitCheck check = [&](size_t guide_bytes) {
      guide_bytes_ = guide_bytes;
      if (ledger_.is_out_of_time_or_memory(bytes())) throw LimitReached();
    };
    if (guide != nullptr) std::swap(guide->check_limits, check);
    try {
      while (!step()) {
      }
    } catch (const LimitReached&) {
    }
    if (guide != nullptr) std::swap(guide->check_limits, check);
  }

  bool step() {
    const NodeId least =
        top(by_bound_, ledger_.incumbent(), [&](NodeId id) { return nodes_[id].bound_link; });
    if (ledger_.raise_lower_bound(least == kNoNode ? ledger_.incumbent() : standings_[least].f)) return true;

    if (later_guide_ != nullptr && ledger_.expansions() >= later_guide_->set_up_cost()) bring_in_guide();
    const bool for_bound = bound_credit_ >= 1;
    const NodeId id = for_bound ? least : select();
    if (id == kNoNode) return end_round();
    if (reached_limit()) return true;
    if (!for_bound && defers(id)) return false;

    standings_[id].closed = true;
    if (!generate(id)) return false;
    open_children(id);
    if (by_depth_ && !for_bound) layers_.count_expansion();
    if (ledger_.has_plan() && !settings_.first && settings_.algorithm != Algorithm::kBeam)
      bound_credit_ += settings_.bound_share - (for_bound ? 1 : 0);
    return false;
  }

  // Neither closed nor pruned by the incumbent.
  bool is_live(NodeId id) const { return !standings_[id].closed && standings_[id].f < ledger_.incumbent(); }

  // The first live node of a queue.
  template <class LinkOf>
  NodeId top(Queue& queue, size_t key_limit, const LinkOf& link_of) {
    NodeId id = kNoNode;
    while ((id = queue.top(key_limit)) != kNoNode && !is_live(id)) queue.pop(link_of(id));
    return id;
  }

  // Nothing once a goal would be selected, if that ends the search or ARA*'s round, or once a depth has had
  // its turn.
  NodeId select() {
    if (by_depth_) {
      NodeId id = kNoNode;
      while ((id = layers_.pop()) != kNoNode && !is_live(id)) {
      }
      return id;
    }
    const bool ends_at_goal = ledger_.has_plan() && (settings_.first || in_ara_round());
    return top(open_, ends_at_goal ? key(ledger_.incumbent(), 0) : kAnyKey,
               [&](NodeId id) { return standings_[id].open_link; });
  }

  bool end_round() {
    if (!waiting_.empty()) {
      open_waiting();
    } else if (ledger_.has_plan() && settings_.first) {
      return ledger_.stop(StoppedBy::kFirst);
    } else if (!by_depth_) {
      lower_weight();
    } else if (!layers_.advance()) {
      return ledger_.stop(StoppedBy::kBeam);
    }
    return false;
  }

  // The last round is AWA* at weight 1, which reopens at once.
  bool in_ara_round() const { return settings_.algorithm == Algorithm::kAra && weight_ > 1; }

  // ARA* expands a state once a round. One that is reached again waits for the next, in its INCONS list.
  bool defers(NodeId id) {
    if (!in_ara_round() || expanded_in_round_.improve(identity(nodes_[id].state), 0)) return false;
    take_from_open(id);
    return true;
  }

  uint64_t identity(const State& state) {
    if constexpr (requires { space_.identity(state); }) {
      return space_.identity(state);
    } else {
      return hash_of(state);
    }
  }

  void take_from_open(NodeId id) {
    const Real estimate =
        (static_cast<Real>(open_.top_key()) - static_cast<Real>(nodes_[id].g) * g_scale_) / kKeysPerCost;
    set_aside_.emplace_back(id, std::max<Real>(estimate + 0.5F / kKeysPerCost, 0));
    open_.pop(standings_[id].open_link);
  }

  void take_all_from_open() {
    for (NodeId id = kNoNode;
         (id = top(open_, kAnyKey, [&](NodeId node) { return standings_[node].open_link; })) != kNoNode;)
      take_from_open(id);
  }

  // Each round halves the excess over 1.
  void lower_weight() {
    take_all_from_open();
    set_weight(weight_ < 1.1 ? 1 : (weight_ + 1) / 2);
    expanded_in_round_ = {};
    for (const auto& [id, estimate] : std::exchange(set_aside_, {})) open(id, estimate);
  }

  void bring_in_guide() {
    if constexpr (kShowsStates) {
      guide_ = std::exchange(later_guide_, nullptr);
      take_all_from_open();
      for (const auto& entry : std::exchange(set_aside_, {})) {
        const Node& node = nodes_[entry.first];
        guide_->add(PieceBatch::of(space_.pieces(node.state),
                                   static_cast<float>(ledger_.in_units(space_.base(node.state)))));
        waiting_.emplace_back(entry.first, standings_[entry.first].f - node.g);
        if (waiting_.size() == kEstimatedTogether) open_waiting();
      }
      if (!waiting_.empty()) open_waiting();
    }
  }

  void set_weight(double weight) {
    weight_ = weight;
    g_scale_ = static_cast<Real>(kKeysPerCost / weight);
  }

  // g + w * estimate, divided by w so that keys stay small at any weight.
  size_t key(Cost g, Real estimate) const {
    return static_cast<int64_t>(static_cast<Real>(g) * g_scale_ + estimate * kKeysPerCost);
  }

  // Fills children_, unless the space turns the node away.
  [[gnu::always_inline]] bool generate(NodeId id) {
    if constexpr (requires { space_.scout(uint64_t{}); }) {
      if (settings_.scouts && !ledger_.has_plan()) scout();
    }
    if (!space_.enter(nodes_[id].state, nodes_[id].g)) return false;
    children_.clear();
    space_.expand(settings_.keeps_pruned ? kInfiniteAs<Cost> : ledger_.incumbent(), children_);
    ledger_.count(1, children_.size());
    return true;
  }

  void scout() {
    // It may not take the last expansion that is allowed.
    const Scouting<Cost> found = space_.scout(settings_.limits.expansions - ledger_.expansions() - 1);
    ledger_.count(found.expansions, found.generated);
    if (found.plan) adopt(*found.plan);
  }

  void adopt(Plan<Cost> plan) {
    adopted_plan_ = std::move(plan.moves);
    ledger_.improve_incumbent(plan.cost);
  }

  // Gives the new node, or kNoNode if it is not to be expanded.
  [[gnu::always_inline]] NodeId add(const Child<State, Cost>& child, NodeId parent, Cost parent_f) {
    // The pruning rule. A node that is kept in spite of it is never live.
    if (child.g + child.bound >= ledger_.incumbent() &&
        (!settings_.keeps_pruned || child.is_goal || child.bound >= kInfiniteAs<Cost>))
      return kNoNode;
    // A child is never cheaper than its parent promised, which keeps this queue monotone.
    const Cost f = std::max(child.g + child.bound, parent_f);
    const NodeId id = nodes_.size();
    Node& node = *nodes_.append();
    node.g = child.g;
    node.state = child.state;
    node.parent = parent;
    if (!child.is_goal) node.bound_link = by_bound_.push(bound_key(f, child.g), id);
    if (!is_astar_)
      *standings_.append() = {f, by_depth_ && parent != kNoNode ? standings_[parent].open_link + 1 : 0,
                              false};
    if (!child.is_goal) [[likely]]
      return id;
    goals_.push_back(id);
    ledger_.improve_incumbent(child.g);
    return kNoNode;
  }

  void open(NodeId id, Real estimate) {
    if (id == kNoNode) return;
    NodeId& link = standings_[id].open_link;
    by_depth_ ? layers_.push(link, key(nodes_[id].g, estimate), id)
              : void(link = open_.push(key(nodes_[id].g, estimate), id));
  }

  void open_children(NodeId parent) {
    const Cost f = standings_[parent].f;
    if (guide_ == nullptr) {
      for (const auto& child : children_) open(add(child, parent, f), static_cast<Real>(child.bound));
    } else if constexpr (requires { space_.describe(children_, batch_); }) {
      if (children_.empty()) return;
      space_.describe(children_, batch_);
      guide_->add(batch_);
      for (const auto& child : children_) waiting_.emplace_back(add(child, parent, f), child.bound);
      if (++batched_ >= settings_.batch) open_waiting();
    }
  }

  void open_waiting() {
    const auto unit = static_cast<Real>(costs_per_unit(space_));
    estimates_.resize(waiting_.size());
    guide_->estimate(estimates_);
    for (size_t i = 0; i < waiting_.size(); ++i) {
      // The cost to go is never below the bound. fmax also turns NaN into the bound.
      const auto bound = static_cast<Real>(waiting_[i].second);
      open(waiting_[i].first,
           std::fmin(std::fmax(estimates_[i] * unit, bound), bound + kMaxCorrection * unit));
    }
    waiting_.clear();
    batched_ = 0;
  }

  bool reached_limit() {
    if (nodes_.size() >= kMaxNodes) return ledger_.stop(StoppedBy::kMemory);
    return ledger_.reached_limit([&] { return bytes(); });
  }

  size_t bytes() {
    // ARA* sets every open node aside between rounds.
    const size_t for_ara =
        in_ara_round() ? expanded_in_round_.bytes() + nodes_.size() * sizeof(set_aside_[0]) : 0;
    return nodes_.bytes() + standings_.bytes() + open_.bytes() + by_bound_.bytes() + layers_.bytes() +
           for_ara + space_.bytes() + guide_bytes_;
  }

  S& space_;
  Settings settings_;
  Guide* guide_;
  Guide* later_guide_ = nullptr;
  size_t guide_bytes_ = 0;
  Ledger<Cost> ledger_;
  bool is_astar_;
  bool by_depth_;
  double weight_ = 1;
  Real g_scale_ = 1;

  BlockArray<Node> nodes_;
  BlockArray<Standing> standings_;
  Queue by_bound_;
  Queue open_;
  Layers layers_;
  double bound_credit_ = 0;
  std::vector<NodeId> goals_;
  std::string adopted_plan_;
  std::vector<Child<State, Cost>> children_;

  StateTable<uint64_t> expanded_in_round_;
  std::vector<std::pair<NodeId, Real>> set_aside_;  // each with its estimate

  PieceBatch batch_;
  std::vector<std::pair<NodeId, Cost>> waiting_;  // for the guide, each with its bound
  int batched_ = 0;                               // the expansions that they came from
  std::vector<float> estimates_;
};

}  // namespace coppice::search
