// The 3x3x3 cube as twenty pieces. Each is at a location: the place and the way round that it sits, as
// 3 * corner + twist or 2 * edge + flip. A quarter turn is then one table of 24 locations for each kind of
// piece.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace coppice::cube {

inline constexpr std::string_view kFaces = "URFDLB";
inline constexpr int kTurns = 12;  // 2 * face, and one more for anticlockwise
inline constexpr int kCorners = 8;
inline constexpr int kPieces = 20;
inline constexpr int kLocations = 24;
inline constexpr int kFacelets = 54;

// The corners' locations, and then the edges'.
using Pieces = std::array<uint8_t, kPieces>;

constexpr int kind_of(int piece) { return piece < kCorners ? 0 : 1; }
constexpr int ways_of(int piece) { return piece < kCorners ? 3 : 2; }

constexpr Pieces solved() {
  Pieces pieces{};
  for (int piece = 0; piece < kPieces; ++piece)
    pieces[piece] = static_cast<uint8_t>(ways_of(piece) * (piece < kCorners ? piece : piece - kCorners));
  return pieces;
}

struct Geometry {
  template <class T>
  using ByLocation = std::array<T, kLocations>;

  std::array<std::array<ByLocation<uint8_t>, kTurns>, 2> turned;  // by kind and turn
  std::array<ByLocation<uint8_t>, 2> facelets;                    // by kind: where a piece's first facelet is
  std::array<ByLocation<uint8_t>, kPieces> turns_home;            // for a piece alone
};

const Geometry& geometry();

inline void turn(const Geometry& tables, Pieces& pieces, int move) {
  for (int piece = 0; piece < kPieces; ++piece)
    pieces[piece] = tables.turned[kind_of(piece)][move][pieces[piece]];
}

// Where a piece at this location has its facelet of that number.
uint8_t facelet_at(int piece, int location, int number);
// The 54 facelets in URFDLB order, each as the letter of its own face.
std::string facelets_of(const Pieces& pieces);
// Any six letters will do. Throws DataError unless they make the cube's twenty pieces.
Pieces from_facelets(std::string_view facelets);

// Of the ways to put a cube together, one in twelve can be solved.
bool is_solvable(const Pieces& pieces);

}  // namespace coppice::cube
