#include "domains/sokoban/lone_box.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>

#include "core/stop.h"

namespace coppice::sokoban {
namespace {

using Regions = std::vector<std::array<int, kDirections>>;

// The player can walk between two sides of a box exactly if the edges to them are in one biconnected
// component. A wall's region is -1.
Regions regions_around(const Board& board) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                                      boost::property<boost::edge_index_t, size_t>>;
  Graph graph(board.cells);
  for (int cell = 0; cell < board.cells; ++cell) {
    for (const Cell next : board.next[cell]) {
      if (next < cell) boost::add_edge(cell, next, graph);
    }
  }
  const auto component = boost::get(boost::edge_index, graph);
  boost::biconnected_components(graph, component);
  Regions regions(board.cells, {-1, -1, -1, -1});
  for (int cell = 0; cell < board.cells; ++cell) {
    for (int side = 0; side < kDirections; ++side) {
      const Cell next = board.next[cell][side];
      if (next != board.cells)
        regions[cell][side] = static_cast<int>(component[boost::edge(cell, next, graph).first]);
    }
  }
  return regions;
}

}  // namespace

// Pulls the box away from each goal, breadth first.
LoneBox::LoneBox(const Board& board)
    : stride_(board.goal_stride), pushes_(stride_ * kDirections * board.cells, Board::kFar) {
  const Regions regions = regions_around(board);
  std::vector<std::pair<Cell, int>> queue;
  for (size_t goal = 0; goal < board.goals.size(); ++goal) {
    const auto pushes = [&](size_t box, int side) -> int32_t& {
      return pushes_[(box * kDirections + side) * stride_ + goal];
    };
    throw_if_stopped();
    queue.clear();
    for (int side = 0; side < kDirections; ++side)
      pushes(queue.emplace_back(board.goals[goal], side).first, side) = 0;
    for (size_t i = 0; i < queue.size(); ++i) {
      const auto [box, side] = queue[i];
      const Cell before = board.next[box][side];
      if (board.next[before][side] == board.cells || pushes(before, side) != Board::kFar) continue;
      for (int other = 0; other < kDirections; ++other) {
        if (regions[before][other] != regions[before][side]) continue;
        pushes(before, other) = pushes(box, side) + 1;
        queue.emplace_back(before, other);
      }
    }
  }
}

}  // namespace coppice::sokoban
