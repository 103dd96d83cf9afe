// What a domain shows to a heuristic network. Networks and training know nothing else of it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace coppice {

// The part of an instance that never changes, on its open cells only.
struct BoardFeatures {
  static constexpr int kStencil = 9;

  int cells = 0;
  int channels = 0;
  int piece_kinds = 0;
  // [cells, channels]. No channel depends on how the board is turned or mirrored.
  std::vector<float> planes;
  // [cells, 9]: each cell's 3x3 neighbourhood, row by row, with -1 for a wall.
  std::vector<int32_t> neighbours;
};

// A piece on a cell: cell * piece_kinds + kind.
using Piece = int32_t;

// States that differ from one parent state by the moves of two pieces. A piece may move to where it is.
struct PieceBatch {
  struct Child {
    std::array<Piece, 2> from;
    std::array<Piece, 2> to;
    float base;  // the admissible estimate that the network corrects
  };
  std::vector<Piece> parent;
  std::vector<Child> children;
};

// Estimates costs to go within one instance. It only ever orders a search.
class Guide {
 public:
  virtual ~Guide() = default;
  virtual void estimate(const PieceBatch& batch, std::span<float> costs_to_go) = 0;
};

}  // namespace coppice
