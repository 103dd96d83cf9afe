#pragma once

#include <cstdint>
#include <vector>

#include "core/features.h"
#include "search/settings.h"

namespace coppice::search {

struct LabelSettings {
  int detours = 8;       // states off the plan that are solved too
  int extra_nodes = 32;  // expanded states kept beyond the plan's siblings
  Limits limits;
};

// What a node's cost_to_go means. The values are those of formats/coppice.proto.
enum class Knowledge : uint8_t { kAtLeast, kOnPlan, kExact, kDeadEnd };

struct LabelledTree {
  struct Node {
    int32_t parent;  // an earlier node, or -1 at the root
    Cost g;
    Cost base;
    Cost cost_to_go;
    Knowledge knowledge;
    std::vector<Piece> pieces;
  };
  Result result;
  std::vector<Node> nodes;  // none unless the result is optimal
};

}  // namespace coppice::search
