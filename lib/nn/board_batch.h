// States on boards of any sizes, laid out as a heuristic network reads them. Cells of all the boards make
// one list, so nothing is padded and no board can change another's value.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/features.h"
#include "nn/items.h"
#include "nn/model.h"

namespace coppice::nn {

enum class HeuristicKind { kIncremental, kCnn, kCoat, kMlp };
inline constexpr std::array<std::string_view, 4> kHeuristicNames{"incremental", "cnn", "coat", "mlp"};
HeuristicKind heuristic_kind(std::string_view name);

// What a network is told of a state besides its pieces.
inline constexpr int kContextSize = 2;
inline std::array<float, kContextSize> state_context(float base, size_t pieces) {
  return {base / 16, static_cast<float>(pieces) / 8};
}

// What a model takes in.
struct BoardInput {
  static constexpr int kPositionCode = 8;

  explicit BoardInput(const Model& model);

  // Throws DataError if the network cannot read the board.
  void check_fits(const BoardFeatures& board) const;
  // Of BoardBatch::planes.
  int columns() const;

  HeuristicKind kind;
  int planes;  // the first so many of the board's
  int piece_kinds;
  int side = 0;  // for kMlp: the most squares across
};

// The rows of `planes` are each board's cells for the incremental network, those of each state's own copy of
// its board for cnn and coat, and the states for mlp.
class BoardBatch {
 public:
  static constexpr int kSymmetries = 8;

  explicit BoardBatch(const BoardInput& input) : input_(input) {}

  // Turned and mirrored by one of the square's symmetries; 0 leaves it as it is.
  void set_board(const BoardFeatures& board, int symmetry);
  // On the last board set.
  void add_state(std::span<const Piece> state, float base);
  // Keeps that board.
  void clear();

  size_t states() const { return context.size() / kContextSize; }
  size_t columns() const { return input_.columns(); }
  size_t rows() const { return planes.size() / columns(); }

  std::vector<float> planes;
  std::vector<int32_t> neighbours;  // [rows, 9]
  std::vector<int32_t> starts{0};   // each copy of a board's first row, and the end
  // Incremental: each state's rows of the piece table. cnn and coat: its cells with each kind of piece.
  Bags pieces;
  std::vector<float> context;  // [states, kContextSize]

 private:
  void copy_board();

  BoardInput input_;
  std::vector<float> board_planes_;
  std::vector<int32_t> board_neighbours_;
  std::vector<int32_t> piece_planes_;  // by cell: where in board_planes_ its pieces are marked
  bool copied_ = false;
};

}  // namespace coppice::nn
