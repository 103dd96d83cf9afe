// A query as a decision process. A move earns minus a tenth of its length, and the goal 10.
#pragma once

#include "domains/grid/map.h"
#include "planning/mdp.h"

namespace coppice::grid {

class Rules {
  static constexpr int kSight = 3;

 public:
  struct State {
    Square at;
    Square before;
  };
  static constexpr planning::Shape kShape{(2 * kSight + 1) * (2 * kSight + 1) + 2 * kMoves + 1, kMoves};

  explicit Rules(std::string_view instance) : query_(instance) {}

  State start() const { return {query_.start, query_.start}; }
  int max_steps() const { return std::max(200, 4 * (query_.map->width + query_.map->height)); }
  bool is_solved(const State& state, int /*steps*/) const { return state.at == query_.goal; }
  static int action_of(char letter) { return static_cast<int>(kMoveLetters.find(letter)); }
  planning::ActionSet legal_actions(const State& state) const {
    return state.at == query_.goal ? 0 : query_.map->moves(state.at);
  }

  planning::Transition step(State& state, int move) const {
    state = {state.at.after(move), state.at};
    return {-0.1 * static_cast<double>(length_of(move)) / kStraight + (state.at == query_.goal ? 10 : 0),
            kMoveLetters[move]};
  }

  // The ground in sight; for each move, how much nearer it goes and whether it turns back; and the distance.
  void observe(const State& state, Rng& /*rng*/, std::span<float> observation) const {
    float* next = observation.data();
    for (int y = state.at.y - kSight; y <= state.at.y + kSight; ++y) {
      for (int x = state.at.x - kSight; x <= state.at.x + kSight; ++x)
        *next++ = query_.map->mark(x, y) == Map::kGround ? 1 : 0;
    }
    const Length distance = state.at.octile(query_.goal);
    for (int move = 0; move < kMoves; ++move) {
      *next++ = static_cast<float>(distance - state.at.after(move).octile(query_.goal)) /
                static_cast<float>(length_of(move));
      *next++ = state.at.after(move) == state.before ? 1 : 0;
    }
    *next = static_cast<float>(distance) / static_cast<float>(distance + 8 * kStraight);
  }

 private:
  Query query_;
};

}  // namespace coppice::grid
