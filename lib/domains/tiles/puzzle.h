// The rules of sliding tiles, and their text.
#pragma once

#include "domains/tiles/frame.h"
#include "puzzle/puzzle.h"

namespace coppice::tiles {

class Tiles {
 public:
  static constexpr std::string_view kName = "tiles";
  static constexpr std::string_view kSummary = "sliding tiles, such as the 15-puzzle";
  static constexpr std::string_view kSeparator{};
  static constexpr int kActions = kDirections;
  using State = Places;

  static std::vector<GeneratorOption> generator_options();
  static Generator generator(const std::map<std::string, std::string>& options);

  // "4x4 blank-first 14 13 15 ...": the tile on each cell, row by row. The size may be left out of a square.
  explicit Tiles(std::string_view text);
  std::string text() const;

  const Frame& frame() const { return frame_; }
  bool is_turned() const { return is_turned_; }
  // Half of all arrangements have no plan.
  bool is_solvable() const;

  const State& start() const { return start_; }
  State goal() const;
  static bool is_goal(const State& state) { return std::ranges::is_sorted(state); }
  int bound(const State& state) const { return frame_.manhattan(state); }
  std::optional<int> move(State& state, int action) const;
  static std::string action_name(int action) { return {"udlr"[action]}; }

  // The plan that takes the blank along these cells.
  std::string plan(std::span<const Cell> blanks) const;

  // For a guide. A tile's kind is the way home from its cell, so one network takes boards of any size.
  static constexpr int kFarthest = 3;  // across or down; anything more looks the same
  static constexpr int kPieceKinds = (2 * kFarthest + 1) * (2 * kFarthest + 1);
  BoardFeatures features() const;
  Piece piece(int tile, int cell) const {
    const auto seen = [](int offset) { return std::clamp(offset, -kFarthest, kFarthest) + kFarthest; };
    return cell * kPieceKinds + seen(tile / frame_.width - cell / frame_.width) * (2 * kFarthest + 1) +
           seen(tile % frame_.width - cell % frame_.width);
  }
  std::vector<Piece> pieces(std::span<const Cell> state) const;
  State state_of(std::span<const Piece> pieces) const;
  // The states along a walk from the goal that never turns back. 0 moves is enough to mix the board.
  std::vector<std::vector<Piece>> scramble(int moves, Rng& rng) const;

 private:
  Tiles(Frame frame, bool is_turned);
  template <class Visit>
  void walk(int moves, Rng& rng, const Visit& visit) const;

  Frame frame_{};
  bool is_turned_ = false;
  State start_;
};

// A puzzle is a line, or a line for each of its rows.
std::vector<Entry> split_puzzles(std::string_view file);
// For a line of a file: puts the goal in front, and takes off a number that only counts the lines.
void complete_line(Entry& entry, const std::string& goal);

}  // namespace coppice::tiles
