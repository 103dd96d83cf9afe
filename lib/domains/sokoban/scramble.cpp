#include "domains/sokoban/scramble.h"

#include <algorithm>

#include "domains/sokoban/features.h"

namespace coppice::sokoban {
namespace {

struct Pull {
  Cell stand;
  int direction;  // that the player backs in
};

// Those that the player can reach from any of the given cells. Walls and boxes are blocked.
std::vector<Pull> find_pulls(const Board& board, const std::vector<uint8_t>& blocked,
                             std::vector<Cell> queue) {
  std::vector<Pull> pulls;
  std::vector<uint8_t> seen = blocked;
  for (const Cell cell : queue) seen[cell] = 1;
  for (size_t i = 0; i < queue.size(); ++i) {
    const auto& beside = board.next[queue[i]];
    for (int direction = 0; direction < kDirections; ++direction) {
      if (blocked[beside[direction]] != 0) continue;
      if (beside[direction ^ 2] != board.cells && blocked[beside[direction ^ 2]] != 0)
        pulls.push_back({queue[i], direction});
      if (std::exchange(seen[beside[direction]], 1) == 0) queue.push_back(beside[direction]);
    }
  }
  return pulls;
}

}  // namespace

std::vector<std::vector<Piece>> pull_from_goal(const Board& board, int pulls, Rng& rng) {
  constexpr int kPullsPerBox = 10;
  constexpr double kKeepPulling = 0.5;  // without this, boxes would stay near their goals
  std::vector<Cell> boxes = board.goals;
  std::vector<uint8_t> blocked = board.is_goal;
  blocked[board.cells] = 1;
  std::vector<Cell> standing;  // where the player may be
  for (Cell cell = 0; cell < board.cells; ++cell) {
    if (blocked[cell] == 0) standing.push_back(cell);
  }

  std::vector<std::vector<Piece>> states;
  const size_t most = pulls > 0 ? pulls : kPullsPerBox * boxes.size();
  for (int last_direction = -1; states.size() <= most;) {
    const std::vector<Pull> options = find_pulls(board, blocked, standing);
    Pull pull{standing.empty() ? board.start_player : standing[0], last_direction};
    const bool can_go_on = last_direction >= 0 && blocked[board.next[pull.stand][last_direction]] == 0;
    if (!options.empty() && !(can_go_on && rng.uniform() < kKeepPulling))
      pull = options[rng.below(options.size())];

    std::vector<Piece>& pieces = states.emplace_back(1, player_piece(pull.stand));
    for (const Cell box : boxes) pieces.push_back(box_piece(box));
    if (options.empty()) break;
    const Cell box = board.next[pull.stand][pull.direction ^ 2];
    move_in_order(std::span(boxes), std::ranges::find(boxes, box) - boxes.begin(), pull.stand);
    std::swap(blocked[box], blocked[pull.stand]);
    standing = {board.next[pull.stand][pull.direction]};
    last_direction = pull.direction;
  }
  return states;
}

}  // namespace coppice::sokoban
