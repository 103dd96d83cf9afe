// Distances in a maze, from its text and by none of the library's code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace coppice::test {

inline constexpr int kNoWay = 1'000'000;

// The fewest moves to the goal from each open square, row by row. Every row ends with a newline.
inline std::vector<int> maze_distances(const std::string& text) {
  const auto size = static_cast<int>(text.size());
  const auto row = static_cast<int>(text.find('\n')) + 1;
  const auto is_open = [&](int i) { return i >= 0 && i < size && text[i] != '#' && text[i] != '\n'; };
  std::vector<int> moves(size, kNoWay);
  moves.at(text.find('G')) = 0;
  std::vector<int> distances;
  for (std::vector<int> before; before != moves;) {
    before = moves;
    distances.clear();
    for (int i = 0; i < size; ++i) {
      if (!is_open(i)) continue;
      for (const int to : {i - 1, i + 1, i - row, i + row}) {
        if (!is_open(to)) continue;
        moves[i] = std::min(moves[i], 1 + moves[to]);
        if (text[to] >= 'a')
          moves[i] =
              std::min({moves[i], 1 + moves.at(text.find(text[to])), 1 + moves.at(text.rfind(text[to]))});
      }
      distances.push_back(moves[i]);
    }
  }
  return distances;
}

}  // namespace coppice::test
