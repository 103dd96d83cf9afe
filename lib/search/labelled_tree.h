#pragma once

#include <cstdint>
#include <vector>

#include "core/features.h"
#include "search/settings.h"

namespace coppice::search {

struct LabelSettings {
  int detours = 8;        // states off the plan that are solved too
  int extra_nodes = 256;  // expanded states kept beyond the plan's siblings
  Limits limits;
  // For bootstrap.
  bool needs_proof = true;  // otherwise the best plan found is taken for optimal
  bool scrambled = false;   // start from a scramble of the goal instead
  // For the area under the curve: every node of one run of AWA*, with its admissible bound for a label. Only
  // the goals of its plans are exact.
  bool whole_search = false;
};

struct ScrambleSettings {
  int states;
  int most_moves = 0;  // of one scramble; 0 leaves it to the domain
  bool with_successors = true;
};

// States reached backwards from a goal, each followed by its successors.
struct Scrambles {
  struct State {
    float step;  // from the state that it succeeds
    float base;
    bool is_goal;
    // A step forwards from the scrambled state before, so that it may have no plan. No scramble leads to a
    // dead end, and a network that had seen none would count on them.
    bool strayed = false;
    int successors = 0;
    int walked = 0;  // the moves of its scramble, unless it strayed
  };
  std::vector<State> states;
  std::vector<Piece> pieces;  // [states, pieces per state]
};

// What a node's cost_to_go means. The values are those of formats/coppice.proto.
enum class Knowledge : uint8_t { kAtLeast, kOnPlan, kExact, kDeadEnd };

struct LabelledTree {
  struct Node {
    int32_t parent;  // an earlier node, or -1 at the root
    float g;
    float base;
    float cost_to_go;
    Knowledge knowledge;
    std::vector<Piece> pieces;
  };
  Result result;
  std::vector<Node> nodes;  // none without a plan to take for optimal
};

}  // namespace coppice::search
