// States for a network, and what a loss needs to know of them.
#pragma once

#include "training/curve.h"
#include "training/heuristic.h"

namespace coppice::training {

// The states of one instance that a mini-batch of L* holds.
struct Ranking {
  std::vector<int32_t> on_plan;  // by rising g
  std::vector<int32_t> off_plan;
  std::vector<float> fork_g;  // by state: the g at which its path leaves the plan
};

// A tree holds several plans: the instance's own, and those of its detours. Draws one, with the states that
// its search generated. Those on another plan of the same cost count as on it.
Ranking draw_ranking(const Example& example, Rng& rng);

// What DAVI's targets follow from, once the target network has valued the successors of a batch's states.
struct Lookahead {
  static constexpr float kNoPlan = 1e5;
  // A dead end's value would rise for ever, so it is only taught to be this far above the state before it.
  static constexpr float kDeadEndMargin = 10;

  explicit Lookahead(const nn::BoardInput& input) : successors(input) {}

  nn::BoardBatch successors;
  std::vector<int32_t> starts{0};  // each state's first successor, and the end
  std::vector<float> moves;        // [successors, 2]: the step plus the base, and 0 at a goal or else 1
  // [states, 4]: the base, the weight, 0 at a goal or else kNoPlan, and 1 if it strayed from the state
  // before.
  std::vector<float> states;
};

// Each loss is a weighted sum, in which every instance counts 1.
struct LabelledBatch {
  static constexpr size_t kPairsPerState = 8;

  explicit LabelledBatch(const nn::BoardInput& input) : inputs(input), lookahead(input) {}

  // On a board turned at random, with no more than settings.states of its states.
  void add_example(const Example& example, const HeuristicSettings& settings, Rng& rng);

  // For L2, on the board last set. The target is a lower bound unless it is exact.
  void add_target(std::span<const Piece> state, float base, float cost_to_go, bool exact, float weight);

  // For L*, on the board last set. A term with over kPairsPerState pairs for each state is estimated from
  // that many, so its cost is linear.
  void add_ranking(const Example& example, const Ranking& ranking, bool open_pairs_only, Rng& rng);

  // For the area under the curve: a fresh search's tree, and some of the example's states for L2.
  void add_curve(const Example& example, const search::LabelledTree& tree, const HeuristicSettings& settings,
                 Rng& rng);

  // For a bound, in place of states.
  void add_lesson(BoundLesson lesson, Rng& rng);

  nn::BoardBatch inputs;
  Lookahead lookahead;  // for DAVI, in place of the targets
  // [states, 3] for L2: the target less the base, and the weights of errors below and above it.
  std::vector<float> targets;
  // [states, 2] for L*: g + base, and 1 where the network's correction counts. At a goal h is 0.
  std::vector<float> anchors;
  // [pairs]: states whose f should be the lower and the higher.
  std::vector<int32_t> lower;
  std::vector<int32_t> higher;
  std::vector<float> pair_weights;
  Curves curves;  // whose anchors are less their tree's optimum
  std::vector<BoundLesson> lessons;

 private:
  void add_labelled(const Example& example, size_t index, float weight);
};

}  // namespace coppice::training
