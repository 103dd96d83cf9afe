#include "core/features.h"

#include <algorithm>

namespace coppice {

BoardFeatures BoardFeatures::at(std::vector<Place> places) {
  BoardFeatures board{.places = std::move(places)};
  board.cells = static_cast<int>(board.places.size());
  for (const int axis : {0, 1}) {
    const auto [least, most] =
        std::ranges::minmax(board.places, {}, [&](const Place& place) { return place[axis]; });
    for (Place& place : board.places) place[axis] -= least[axis];
    board.extent[axis] = most[axis] - least[axis] + 1;
  }
  const int width = board.extent[0] + 2;
  std::vector<int32_t> cell_at(static_cast<size_t>(width) * (board.extent[1] + 2), -1);
  for (int cell = 0; cell < board.cells; ++cell)
    cell_at[(board.places[cell][1] + 1) * width + board.places[cell][0] + 1] = cell;
  board.neighbours.reserve(board.places.size() * kStencil);
  for (const auto& [x, y] : board.places) {
    for (int i = 0; i < kStencil; ++i) board.neighbours.push_back(cell_at[(y + i / 3) * width + x + i % 3]);
  }
  return board;
}

BoardFeatures BoardFeatures::plain(int width, int height, int piece_kinds) {
  std::vector<Place> places(static_cast<size_t>(width) * height);
  for (int cell = 0; cell < width * height; ++cell) places[cell] = {cell % width, cell / width};
  BoardFeatures board = at(std::move(places));
  board.channels = 3;
  board.one_hot_channels = 1;
  board.piece_kinds = piece_kinds;
  board.can_turn = false;
  for (const auto& [x, y] : board.places)
    board.planes.insert(board.planes.end(), {1, static_cast<float>(x) / 8, static_cast<float>(y) / 8});
  return board;
}

}  // namespace coppice
