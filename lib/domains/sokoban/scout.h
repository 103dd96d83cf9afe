// Looks for any plan at all, for levels on which search by moves finds none for long. It proves nothing, so
// it may ignore where in its region the player stands, prune by corrals, and take equal hashes for equal
// states.
//
// One search pushes from the start and another pulls from the goal, until they meet. Each keeps its states in
// cells by two features, the boxes that are home and the number of regions, and takes from the cells in turn
// (after Shoham and Schaeffer, 2020). So the many ways to make one bad kind of progress cannot crowd out the
// rest.
#pragma once

#include <memory>

#include "domains/sokoban/group_table.h"
#include "search/space.h"

namespace coppice::sokoban {

class Scout {
 public:
  Scout(const Board& board, std::span<const Cell> boxes, Cell player);
  Scout(const Scout&) = delete;
  Scout& operator=(const Scout&) = delete;
  ~Scout();

  // Makes one expansion, or none if there are no more. The table, if any, shows deadlocks.
  void step(const GroupTable* groups, search::Scouting<search::Cost>& result);
  size_t bytes() const;

 private:
  class Side;

  const Board& board_;
  std::vector<Cell> boxes_;
  Cell player_;
  std::unique_ptr<Side> forward_;
  std::unique_ptr<Side> backward_;
  uint64_t steps_ = 0;
};

}  // namespace coppice::sokoban
