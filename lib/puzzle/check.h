// A puzzle's moves, packing, goal and bound, checked on the states that uniform-cost search reaches. That
// search shares no code with the engine.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <queue>
#include <set>
#include <unordered_map>

#include "puzzle/puzzle.h"
#include "search/costs_to_go.h"

namespace coppice::puzzle {

template <Puzzle P>
class Checker {
 public:
  Checker(const P& puzzle, size_t most_states) : puzzle_(puzzle), most_states_(most_states) {}

  Exploration run() {
    check_names();
    if constexpr (Learnable<P>) {
      board_ = puzzle_.features();
      if (std::cmp_not_equal(board_.planes.size(), board_.cells * board_.channels))
        throw DataError("features() has {} values for {} cells and {} channels", board_.planes.size(),
                        board_.cells, board_.channels);
      if (!puzzle_.is_goal(puzzle_.goal())) throw DataError("is_goal() is false of goal()");
    }
    const Exploration found = explore();
    check_bounds();
    return found;
  }

 private:
  using State = P::State;
  using Entry = std::pair<int64_t, size_t>;  // a cost and a node
  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;
  static constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

  struct Node {
    State state;
    size_t parent;
    int action;
    int64_t g = kNever;
  };

  static void check_names() {
    std::set<std::string> names;
    for (int action = 0; action < P::kActions; ++action) {
      const std::string name = P::action_name(action);
      const bool fits = separator<P>().empty()
                            ? name.size() == 1
                            : !name.empty() && name.find(separator<P>()) == std::string::npos;
      if (!fits || !names.insert(name).second)
        throw DataError("action {} is named '{}', which a plan could not be read back by", action, name);
    }
  }

  [[noreturn]] void fail(size_t node, const std::string& fault) const {
    std::vector<std::string> moves;
    for (; node != 0; node = nodes_[node].parent) moves.push_back(P::action_name(nodes_[node].action));
    std::ranges::reverse(moves);
    throw DataError(
        "{}, {}",
        moves.empty() ? "at the start" : fmt::format("after '{}'", fmt::join(moves, separator<P>())), fault);
  }

  size_t reach(const State& state, size_t parent, int action) {
    const typename P::Packed packed = puzzle_.pack(state);
    const auto [known, is_new] =
        by_bytes_.try_emplace({reinterpret_cast<const char*>(&packed), sizeof packed}, nodes_.size());
    if (!is_new && nodes_[known->second].state == state) return known->second;
    const size_t node = nodes_.size();
    nodes_.push_back({state, parent, action});
    arrivals_.emplace_back();
    if (!is_new) fail(node, "pack() gives what it gave for another state");
    if (puzzle_.unpack(packed) != state) fail(node, "unpack(pack(state)) is another state");
    if constexpr (Learnable<P>) {
      const std::vector<Piece> pieces = puzzle_.pieces(state);
      if (node == 0) piece_count_ = pieces.size();
      if (pieces.empty() || pieces.size() != piece_count_)
        fail(node, "pieces() gives none, or another number than at the start");
      if (std::ranges::min(pieces) < 0 || std::ranges::max(pieces) >= board_.cells * board_.piece_kinds)
        fail(node, "a piece is not on the board of features()");
      if (puzzle_.state_of(pieces) != state) fail(node, "state_of(pieces(state)) is another state");
    }
    return node;
  }

  // Plans pass through no goal, but scrambles do, so goals are expanded too.
  Exploration explore() {
    Exploration found;
    Queue open;
    open.emplace(0, reach(puzzle_.start(), 0, -1));
    for (nodes_[0].g = 0; !open.empty() && nodes_.size() < most_states_;) {
      throw_if_stopped();
      const Entry least = open.top();
      open.pop();
      if (least.first > nodes_[least.second].g) continue;
      if (!found.optimum && puzzle_.is_goal(nodes_[least.second].state)) found.optimum = least.first;
      try {
        expand(least.second, open);
      } catch (const std::logic_error& error) {
        fail(least.second, fmt::format("a move throws: {}", error.what()));
      }
    }
    found.states = nodes_.size();
    found.is_whole = open.empty();
    return found;
  }

  void expand(size_t node, Queue& open) {
    const State state = nodes_[node].state;
    for_each_move(puzzle_, state, [&](int action, const State& next, int cost) {
      if (cost < 1)
        fail(node, fmt::format("the move {} costs {}, and the least is 1", P::action_name(action), cost));
      if (requires { requires P::kUnitCosts; } && cost != 1)
        fail(node, "kUnitCosts is set, and a move costs more");
      if (State again = state; puzzle_.move(again, action) != cost || again != next)
        fail(node, fmt::format("the move {} gives two different results", P::action_name(action)));
      const size_t child = reach(next, node, action);
      arrivals_[child].push_back({static_cast<uint32_t>(node), static_cast<double>(cost)});
      if (nodes_[node].g + cost < nodes_[child].g)
        open.emplace(nodes_[child].g = nodes_[node].g + cost, child);
    });
  }

  // A cost through the states explored is at least the true cost to go.
  void check_bounds() {
    std::vector<uint32_t> goals;
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      if (puzzle_.bound(nodes_[node].state) < 0) fail(node, "the bound is negative");
      if (puzzle_.is_goal(nodes_[node].state)) goals.push_back(node);
    }
    search::for_each_cost_to_go(arrivals_, goals, [&](uint32_t node, double to_go) {
      if (const int bound = puzzle_.bound(nodes_[node].state); bound > to_go)
        fail(node, fmt::format("the bound is {}, and there is a plan of cost {}", bound, to_go));
    });
  }

  const P& puzzle_;
  size_t most_states_;
  BoardFeatures board_;
  size_t piece_count_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::vector<search::Arrival>> arrivals_;
  std::unordered_map<std::string, size_t> by_bytes_;
};

}  // namespace coppice::puzzle
