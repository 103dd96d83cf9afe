#include "training/board_batch.h"

#include <array>

#include "nn/incremental_net.h"

namespace coppice::training {

// Planes do not depend on orientation, so a symmetry only permutes each cell's neighbours.
void BoardBatch::add_board(const BoardFeatures& board, int symmetry) {
  std::array<int, BoardFeatures::kStencil> order{};
  for (int i = 0; i < BoardFeatures::kStencil; ++i) {
    const int row = (symmetry & 1) != 0 ? 2 - i / 3 : i / 3;
    const int column = (symmetry & 2) != 0 ? 2 - i % 3 : i % 3;
    order[i] = (symmetry & 4) != 0 ? 3 * column + row : 3 * row + column;
  }
  const auto first_cell = static_cast<int32_t>(neighbours.size() / order.size());
  first_piece_ = first_cell * board.piece_kinds;
  channels = board.channels;
  planes.insert(planes.end(), board.planes.begin(), board.planes.end());
  for (int cell = 0; cell < board.cells; ++cell) {
    for (const int i : order) {
      const int32_t neighbour = board.neighbours[cell * order.size() + i];
      neighbours.push_back(neighbour < 0 ? -1 : first_cell + neighbour);
    }
  }
}

void BoardBatch::add_state(const Example& example, size_t state) {
  const size_t count = example.pieces.size() / example.states.size();
  const Example::State& label = example.states[state];
  piece_starts.push_back(static_cast<int32_t>(pieces.size()));
  for (size_t i = 0; i < count; ++i) pieces.push_back(first_piece_ + example.pieces[state * count + i]);
  for (const float value : nn::state_context(label.base, count)) context.push_back(value);
  targets.push_back(label.cost_to_go - label.base);
  exact.push_back(label.exact ? 1 : 0);
}

}  // namespace coppice::training
