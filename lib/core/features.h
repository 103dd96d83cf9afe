// What a domain shows to a heuristic network. Networks and training know nothing else of it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace coppice {

// The part of an instance that never changes, on its open cells only.
struct BoardFeatures {
  static constexpr int kStencil = 9;
  using Place = std::array<int, 2>;

  // Cells at these x and y, with no planes yet.
  static BoardFeatures at(std::vector<Place> places);
  // A full rectangle, row by row, that is never turned. Its planes only say where each cell is.
  static BoardFeatures plain(int width, int height, int piece_kinds);

  int cells = 0;
  int channels = 0;
  int one_hot_channels = 0;  // the first few, which are 0 or 1 and only say what is on a cell
  int piece_kinds = 0;
  // [cells, channels]. No channel depends on how the board is turned or mirrored.
  std::vector<float> planes;
  // [cells, 9]: each cell's 3x3 neighbourhood, row by row, with -1 for a wall.
  std::vector<int32_t> neighbours;
  // Counted from the corner of the cells' bounding box, so walls around a board change nothing.
  std::vector<Place> places;
  Place extent{};        // of that box
  bool can_turn = true;  // whether training may turn and mirror the board
  // For the recurrent network: the cells that pieces head for, in a domain that has such; and where a step
  // onto each cell may also end, if anywhere.
  std::optional<std::vector<int32_t>> goals;
  std::vector<int32_t> twins;
};

// A piece on a cell: cell * piece_kinds + kind.
using Piece = int32_t;

// States that differ from one parent state by the moves of two pieces. A move to where it came from is none.
struct PieceBatch {
  struct Child {
    std::array<Piece, 2> from;
    std::array<Piece, 2> to;
    float base;  // the admissible estimate that the network corrects
  };
  std::vector<Piece> parent;
  std::vector<Child> children;
  // Where a move may shift more pieces than that: [children, pieces], in place of the parent and the moves.
  std::vector<Piece> wholes;

  static PieceBatch of(std::vector<Piece> state, float base) {
    return {{}, {{{}, {}, base}}, std::move(state)};
  }

  std::span<const Piece> whole(size_t child) const {
    const size_t count = wholes.size() / children.size();
    return std::span(wholes).subspan(child * count, count);
  }
};

// Called between the steps of long work, with the memory that the next will hold. It throws to end that work.
using LimitCheck = std::function<void(size_t bytes)>;

// Estimates costs to go within one instance. It only ever orders a search.
class Guide {
 public:
  virtual ~Guide() = default;
  virtual void add(const PieceBatch& batch) = 0;
  // For all the children added since the last call, in order.
  virtual void estimate(std::span<float> costs_to_go) = 0;
  // What the first add() costs, in expansions of a search without it.
  virtual uint64_t set_up_cost() const { return 0; }

  LimitCheck check_limits = [](size_t /*bytes*/) {};  // a search sets it while it runs
};

using GuideMaker = std::function<std::unique_ptr<Guide>(const BoardFeatures&)>;

// A learned bound. It picks one of a family of bounds, all of them admissible and consistent, by giving
// [cells, piece_kinds] numbers.
using BoundChooser = std::function<std::vector<float>(const BoardFeatures&)>;

// What one instance teaches such a network.
struct BoundLesson {
  BoardFeatures board;
  // How high the bound is under those numbers. It sets their gradient, which starts as zeros.
  std::function<double(std::span<const float> numbers, std::span<float> gradient)> value;
};

}  // namespace coppice
