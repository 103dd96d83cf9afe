// States on boards of any sizes, laid out as a heuristic network reads them. Cells of all the boards make
// one list, so nothing is padded and no board can change another's value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/features.h"
#include "nn/items.h"
#include "nn/model.h"

namespace coppice::nn {

// All but the last are guides.
enum class HeuristicKind { kIncremental, kCnn, kCoat, kMlp, kRecurrent, kAdmissible };
inline constexpr std::array<std::string_view, 5> kGuideNames{"incremental", "cnn", "coat", "mlp",
                                                             "recurrent"};
inline constexpr std::string_view kBoundNetwork = "admissible";
std::string_view name_of(HeuristicKind kind);
// The others run once for each state.
inline bool runs_once(HeuristicKind kind) {
  return kind == HeuristicKind::kIncremental || kind == HeuristicKind::kRecurrent ||
         kind == HeuristicKind::kAdmissible;
}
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

// A network reads rows: each board's cells for those that run once, the cells of each state's own copy of
// its board for cnn and coat, and one row for each state for mlp. A batch holds each board once, and the back
// end makes the copies, so that little has to cross to a GPU.
class BoardBatch {
 public:
  static constexpr int kSymmetries = 8;

  explicit BoardBatch(const BoardInput& board_input) : input(board_input) {}

  // Turned and mirrored by one of the square's symmetries, if the board allows; 0 leaves it as it is.
  void set_board(const BoardFeatures& board, int symmetry);
  // On the last board set.
  void add_state(std::span<const Piece> state, float base);
  // Its states come after these.
  void append(const BoardBatch& other);
  // Keeps the last board set.
  void clear();

  size_t states() const { return context.size() / kContextSize; }
  size_t columns() const { return input.columns(); }
  size_t rows() const { return starts.back(); }
  bool has_copies() const { return !runs_once(input.kind); }

  // Write the copies: [rows, columns] and [rows, 9]. An mlp has no neighbours.
  void copy_planes(float* copies) const;
  void copy_neighbours(std::vector<int32_t>& copies) const;

  BoardInput input;
  bool is_one_hot = true;           // in all but the position code
  std::vector<float> planes;        // the boards' own rows, with no piece on them
  std::vector<int32_t> neighbours;  // [those rows, 9]
  std::vector<int32_t> goals;       // among them, for the recurrent network
  std::vector<int32_t> twins;       // of each, likewise
  std::vector<int32_t> starts{0};   // each copy's first row, and the end
  std::vector<int32_t> sources;     // for each copy, its board's first row in `planes`
  std::vector<int64_t> marks;       // the values in the copies that a piece sets to 1
  // Incremental: each state's rows of the piece table. cnn and coat: its cells with each kind of piece.
  Bags pieces;
  std::vector<float> context;  // [states, kContextSize]

 private:
  int32_t board_rows() const { return static_cast<int32_t>(planes.size() / columns()); }

  std::vector<float> board_planes_;
  std::vector<int32_t> board_neighbours_;
  std::vector<int32_t> board_goals_;
  std::vector<int32_t> board_twins_;
  std::vector<int32_t> piece_planes_;  // by cell: where in board_planes_ its pieces are marked
  std::optional<int32_t> source_;      // once that board is in `planes`
};

}  // namespace coppice::nn
