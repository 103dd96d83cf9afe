// The cube's rules in quarter turns, and its text.
#pragma once

#include "domains/cube/geometry.h"
#include "puzzle/puzzle.h"

namespace coppice::cube {

class Cube {
 public:
  static constexpr std::string_view kName = "cube";
  static constexpr std::string_view kSummary = "the 3x3x3 cube, in quarter turns";
  static constexpr int kActions = kTurns;
  static constexpr bool kUnitCosts = true;
  static constexpr int kScramble = 24;
  static constexpr int kObservation = kPieces;
  using State = Pieces;
  using Packed = std::array<uint32_t, 4>;

  static std::vector<GeneratorOption> generator_options();
  static Generator generator(const std::map<std::string, std::string>& options);

  // From a scramble in Singmaster's notation, or from facelets. Only the state is kept.
  explicit Cube(std::string_view text);
  std::string text() const { return facelets_of(start_); }

  const State& start() const { return start_; }
  static State goal() { return solved(); }
  static bool is_goal(const State& state) { return state == solved(); }
  static std::string action_name(int action) { return kFaces[action / 2] + std::string(action % 2, '\''); }

  std::optional<int> move(State& state, int action) const {
    turn(geometry_, state, action);
    return 1;
  }

  // A turn moves four corners and four edges, each at most one turn nearer home.
  int bound(const State& state) const {
    std::array<int, 2> totals{};
    for (int piece = 0; piece < kPieces; ++piece)
      totals[kind_of(piece)] += geometry_.turns_home[piece][state[piece]];
    return (std::max(totals[0], totals[1]) + 3) / 4;
  }

  static Packed pack(const State& state) {
    Packed packed{};
    for (int piece = 0; piece < kPieces; ++piece)
      packed[piece / 5] |= uint32_t{state[piece]} << piece % 5 * 5;
    return packed;
  }

  static State unpack(const Packed& packed) {
    State state;
    for (int piece = 0; piece < kPieces; ++piece) state[piece] = packed[piece / 5] >> piece % 5 * 5 & 31;
    return state;
  }

  void observe(const State& state, std::span<float> observation) const {
    for (int piece = 0; piece < kPieces; ++piece)
      observation[piece] = static_cast<float>(geometry_.turns_home[piece][state[piece]]) / 2;
  }

  // A cell is a location, and each piece is a kind.
  static BoardFeatures features();

  static std::vector<Piece> pieces(const State& state) {
    std::vector<Piece> all(kPieces);
    for (int piece = 0; piece < kPieces; ++piece) all[piece] = state[piece] * kPieces + piece;
    return all;
  }

  static State state_of(std::span<const Piece> pieces) {
    State state;
    for (int piece = 0; piece < kPieces; ++piece)
      state[piece] = static_cast<uint8_t>(pieces[piece] / kPieces);
    return state;
  }

 private:
  const Geometry& geometry_ = geometry();
  State start_ = solved();
};

}  // namespace coppice::cube
