// Additive pattern databases (Korf and Felner, 2002). The tiles are split into groups, and a table holds the
// fewest moves of a group's own tiles that bring it home when all the others look alike. No move is counted
// twice, so the sum over the groups is admissible. On a square board so is that of the state's mirror image.
#pragma once

#include <algorithm>

#include "domains/tiles/frame.h"

namespace coppice::tiles {

class Patterns {
 public:
  // 0 for a board that is too large for them.
  static size_t bytes_for(Frame frame);
  // Builds the tables, or finds them in the cache.
  static const Patterns& of(Frame frame);

  // Given place(tile), the tile's cell.
  template <class Place>
  int bound(const Place& place) const {
    int plain = 0;
    int mirrored = 0;
    for (const Group& group : groups_) {
      size_t index = 0;
      size_t mirrored_index = 0;
      for (const Cell tile : group.tiles) {
        index = index * mirror_.size() + place(tile);
        mirrored_index = mirrored_index * mirror_.size() + mirror_[place(mirror_[tile])];
      }
      plain += group.moves[index];
      mirrored += group.moves[mirrored_index];
    }
    return std::max(plain, mirrored);
  }

  size_t bytes() const { return bytes_; }

 private:
  struct Group {
    std::vector<Cell> tiles;
    const uint8_t* moves;  // by the tiles' cells, as the digits of a number
  };

  explicit Patterns(Frame frame);

  std::vector<Group> groups_;
  std::vector<Cell> mirror_;  // each cell's image in the diagonal, or itself if the board is not square
  size_t bytes_;
};

}  // namespace coppice::tiles
