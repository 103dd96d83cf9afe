// Sokoban as a search space whose cost is moves.
//
// A state is named by its parent's layout and the push that left it, so it takes the same few bytes on
// any board, and generating it touches no table. Its own layout is looked up only when it is expanded.
// Each layout remembers the least g at which the player stood ready for each push. An arrival that is
// no sooner than an earlier walk to the same square is dominated, and a push that is no sooner than
// before is not generated again. Both rules keep every move-optimal cost.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "domains/sokoban/board.h"
#include "domains/sokoban/features.h"
#include "domains/sokoban/group_table.h"
#include "domains/sokoban/layout_store.h"
#include "domains/sokoban/matching.h"
#include "domains/sokoban/obstacles.h"
#include "domains/sokoban/scout.h"
#include "domains/sokoban/scramble.h"
#include "domains/sokoban/walker.h"
#include "search/space.h"

namespace coppice::sokoban {

enum class Bound { kGroups, kMatching, kNone };
enum class Successors { kPushes, kSteps };

class Space {
 public:
  using Cost = search::Cost;

  struct State {
    LayoutStore::Id layout;  // before the push
    int32_t matching;        // after it
    Cell player;
    uint16_t box : 14;  // which of the layout's boxes was pushed, or kNoPush
    uint16_t direction : 2;
  };
  using Child = search::Child<State>;

  // The limits, counted on the clock, also bound the work on tables.
  Space(const Level& level, Bound bound, Successors successors, const search::Limits& limits,
        const Stopwatch& clock, const BoundChooser& learned = {});

  const Board& board() const { return board_; }
  // For an audit: the bound becomes what a long search would have.
  void build_all_tables();

  Child root();
  bool enter(State state, Cost g);
  void expand(Cost limit, std::vector<Child>& children);
  void describe(std::span<const Child> children, PieceBatch& batch) const;
  std::string plan(std::span<const State> path);
  size_t bytes() const;
  search::Scouting<Cost> scout(uint64_t most_expansions);
  uint64_t identity(State state);

  // For labelling: a state's pieces, the estimate that a network corrects, and a fresh space that starts
  // at those pieces and shares this one's tables.
  std::vector<Piece> pieces(State state) const;
  static Cost base(State state) { return state.matching; }
  Space from(std::span<const Piece> pieces) const;
  std::vector<std::vector<Piece>> scramble(int pulls, Rng& rng) const {
    return pull_from_goal(board_, pulls, rng);
  }
  static constexpr bool kHasDeadEnds = true;

  BoardFeatures features() const { return board_features(board_); }

 private:
  static constexpr uint16_t kNoPush = kMaxBoxes;

  struct Tables {
    Tables(const Level& level, const search::Limits& limits, const Stopwatch& clock,
           const BoundChooser& learned);
    Board board;
    GrowingGroupTable groups;
  };

  Space(std::shared_ptr<Tables> tables, Bound bound, Successors successors, std::vector<Cell> boxes,
        Cell player);

  size_t apply_push(State state, std::vector<Box>& boxes) const;
  size_t find_pushes(Cost limit);
  size_t find_steps(Cost limit, std::vector<Child>& children);

  Cost bound(const State& child);

  std::shared_ptr<Tables> tables_;
  const Board& board_;
  Bound bound_;
  Successors successors_;
  std::vector<Cell> start_boxes_;
  Cell start_player_;
  Matching matching_;
  Walker walker_;
  LayoutStore layouts_;

  // The current state.
  State current_{};
  Cost g_ = 0;
  LayoutStore::Id layout_ = 0;
  std::vector<Box> boxes_;
  std::vector<Cell> child_cells_;  // scratch for the group table
  Obstacles obstacles_;

  // The pushes being considered, and each one's direction and g.
  std::vector<Matching::Push> pushes_;
  std::vector<std::pair<uint8_t, Cost>> approaches_;

  uint64_t turns_ = 0;
  std::unique_ptr<Scout> scout_;
};

}  // namespace coppice::sokoban
