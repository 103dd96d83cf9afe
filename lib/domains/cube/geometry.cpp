#include "domains/cube/geometry.h"

#include <algorithm>
#include <vector>

#include "core/errors.h"

namespace coppice::cube {
namespace {

// x is to the right, y up, and z to the front.
using Vector = std::array<int, 3>;

int dot(Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(Vector a, Vector b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Vector plus(Vector a, int times, Vector b) {
  return {a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]};
}

struct Facelet {
  Vector cubie;
  Vector normal;
  bool operator==(const Facelet&) const = default;
};

// Each face is read row by row, as the usual net of the cube shows it.
std::array<Facelet, kFacelets> all_facelets() {
  constexpr std::array<Vector, 6> kNormals{
      {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}};
  std::array<Facelet, kFacelets> facelets{};
  for (int i = 0; i < kFacelets; ++i) {
    const Vector normal = kNormals[i / 9];
    const Vector down = normal[1] == 0 ? Vector{0, -1, 0} : Vector{0, 0, normal[1]};
    facelets[i] = {plus(plus(normal, i % 9 / 3 - 1, down), i % 3 - 1, cross(normal, down)), normal};
  }
  return facelets;
}

// A place's first facelet is on U or D, or else on F or B. A corner's others follow in one sense of rotation.
void list_locations(const std::array<Facelet, kFacelets>& all, Geometry& tables) {
  std::array<size_t, 2> counts{};
  std::vector<Vector> listed;
  for (const char face : std::string_view("UDFB")) {
    for (size_t first = 9 * kFaces.find(face), i = first; i < first + 9; ++i) {
      std::vector<uint8_t> same{static_cast<uint8_t>(i)};
      for (uint8_t other = 0; other < kFacelets; ++other) {
        if (other != i && all[other].cubie == all[i].cubie) same.push_back(other);
      }
      if (same.size() == 1 || std::ranges::contains(listed, all[i].cubie)) continue;
      listed.push_back(all[i].cubie);
      const size_t kind = 3 - same.size();
      if (kind == 0 && dot(cross(all[same[0]].normal, all[same[1]].normal), all[same[2]].normal) < 0)
        std::swap(same[1], same[2]);
      for (const uint8_t facelet : same) tables.facelets[kind][counts[kind]++] = facelet;
    }
  }
}

Geometry make_geometry() {
  const std::array<Facelet, kFacelets> all = all_facelets();
  Geometry tables{};
  list_locations(all, tables);
  for (int i = 0; i < 2 * kTurns * kLocations; ++i) {
    const int kind = i / (kTurns * kLocations);
    const int move = i / kLocations % kTurns;
    const Vector axis = all[move / 2 * 9].normal;
    const auto rotated = [&](Vector v) {
      return plus(plus({}, dot(axis, v), axis), move % 2 == 0 ? -1 : 1, cross(axis, v));
    };
    const auto& locations = tables.facelets[kind];
    Facelet facelet = all[locations[i % kLocations]];
    if (dot(facelet.cubie, axis) == 1) facelet = {rotated(facelet.cubie), rotated(facelet.normal)};
    tables.turned[kind][move][i % kLocations] =
        std::ranges::find(locations, facelet, [&](uint8_t at) { return all[at]; }) - locations.begin();
  }
  for (int piece = 0; piece < kPieces; ++piece) {
    auto& turns = tables.turns_home[piece];
    turns.fill(kLocations);
    turns[solved()[piece]] = 0;
    for (int i = 0; i < kLocations * kLocations; ++i) {
      for (const auto& turned : tables.turned[kind_of(piece)])
        turns[i % kLocations] = std::min<uint8_t>(turns[i % kLocations], turns[turned[i % kLocations]] + 1);
    }
  }
  return tables;
}

// Whether these pieces are an odd number of swaps from their own places.
bool is_odd(const Pieces& pieces, int first, int count) {
  bool odd = false;
  for (int a = first; a < first + count; ++a) {
    for (int b = first; b < a; ++b) odd = odd != (pieces[b] > pieces[a]);
  }
  return odd;
}

}  // namespace

const Geometry& geometry() {
  static const Geometry tables = make_geometry();
  return tables;
}

uint8_t facelet_at(int piece, int location, int number) {
  const int ways = ways_of(piece);
  return geometry().facelets[kind_of(piece)][location / ways * ways + (location + number) % ways];
}

std::string facelets_of(const Pieces& pieces) {
  std::string letters;
  for (const char face : kFaces) letters.append(9, face);
  for (int piece = 0; piece < kPieces; ++piece) {
    for (int number = 0; number < ways_of(piece); ++number)
      letters[facelet_at(piece, pieces[piece], number)] =
          kFaces[facelet_at(piece, solved()[piece], number) / 9];
  }
  return letters;
}

Pieces from_facelets(std::string_view facelets) {
  for (size_t face = 0; face < kFaces.size(); ++face) {
    const char centre = facelets[9 * face + 4];
    if (const auto count = std::ranges::count(facelets, centre); count != 9)
      throw DataError("the centre of face {} is '{}', which is on {} facelets and not 9", kFaces[face],
                      centre, count);
  }
  Pieces pieces{};
  for (int piece = 0; piece < kPieces; ++piece) {
    std::string colours;
    for (int number = 0; number < ways_of(piece); ++number)
      colours += facelets[facelet_at(piece, solved()[piece], number) / 9 * 9 + 4];
    const auto is_at = [&](int location) {
      int number = 0;
      return std::ranges::all_of(
          colours, [&](char colour) { return facelets[facelet_at(piece, location, number++)] == colour; });
    };
    while (pieces[piece] < kLocations && !is_at(pieces[piece])) ++pieces[piece];
    if (pieces[piece] == kLocations)
      throw DataError("no {} has the facelets {}; faces come in the order URFDLB",
                      piece < kCorners ? "corner" : "edge", colours);
  }
  return pieces;
}

bool is_solvable(const Pieces& pieces) {
  std::array<int, 2> twists{};
  for (int piece = 0; piece < kPieces; ++piece) twists[kind_of(piece)] += pieces[piece];
  return twists[0] % 3 == 0 && twists[1] % 2 == 0 &&
         is_odd(pieces, 0, kCorners) == is_odd(pieces, kCorners, kPieces - kCorners);
}

}  // namespace coppice::cube
