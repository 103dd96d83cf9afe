#include "domains/cube/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/table_cache.h"

namespace coppice::cube {
namespace {

// An entry is named by the places of some pieces, its block, and within that by the ways round that they sit.
// A turn takes a whole block to another, so building a table keeps to the cache.
struct Entry {
  uint32_t block;
  uint32_t within;
};

// Of kCount pieces among kPlaces places, in the factorial number system.
template <int kCount, int kPlaces, int kWays>
uint32_t rank_of_places(const uint8_t* locations) {
  uint32_t rank = 0;
  uint64_t taken_below = 0;  // four bits for each place
  for (int i = 0; i < kCount; ++i) {
    const int place = locations[i] / kWays;
    rank = rank * (kPlaces - i) + place - (taken_below >> 4 * place & 15);
    taken_below += uint64_t{0x1111111111111110} << 4 * place;
  }
  return rank;
}

template <int kCount, int kPlaces, int kWays>
void place_by_rank(uint32_t rank, uint8_t* locations) {
  for (int i = kCount - 1; i >= 0; rank /= kPlaces - i--) {
    locations[i] = rank % (kPlaces - i) * kWays;
    for (int later = i + 1; later < kCount; ++later)
      locations[later] += locations[later] >= locations[i] ? kWays : 0;
  }
}

// Twists are listed by place, and the last follows from the others.
struct Corners {
  static constexpr uint32_t kBlocks = 40320;
  static constexpr uint32_t kWithin = 2187;

  static Entry entry(const Pieces& pieces) {
    static constexpr auto kDigits = [] {
      std::array<uint32_t, kLocations> digits{};
      for (uint32_t location = 0, digit = 1; location < kLocations - 3; digit *= ++location % 3 == 0 ? 3 : 1)
        digits[location] = location % 3 * digit;
      return digits;
    }();
    uint32_t twists = 0;
    for (int piece = 0; piece < kCorners; ++piece) twists += kDigits[pieces[piece]];
    return {rank_of_places<kCorners, kCorners, 3>(pieces.data()), twists};
  }

  Corners() : twisted(size_t{kTurns} * kWithin) {
    for (uint32_t i = 0; i < twisted.size(); ++i) {
      Pieces pieces = solved();
      uint32_t total = 0;
      for (uint32_t piece = 0, rest = i % kWithin; piece < kCorners - 1; ++piece, rest /= 3) {
        pieces[piece] += rest % 3;
        total += rest % 3;
      }
      pieces[kCorners - 1] += (3 - total % 3) % 3;
      turn(geometry(), pieces, static_cast<int>(i / kWithin));
      twisted[i] = entry(pieces).within;
    }
  }

  static void place(uint32_t block, Pieces& pieces) {
    place_by_rank<kCorners, kCorners, 3>(block, pieces.data());
  }
  uint32_t turned(int move, Entry /*first*/, uint32_t within) const {
    return twisted[move * kWithin + within];
  }

  std::vector<uint16_t> twisted;
};

// Flips are listed by piece, so a turn flips the same ones throughout a block.
template <int kFirst>
struct Edges {
  static constexpr int kCount = 6;
  static constexpr uint32_t kBlocks = 665280;
  static constexpr uint32_t kWithin = 64;

  static Entry entry(const Pieces& pieces) {
    uint32_t flips = 0;
    for (int i = 0; i < kCount; ++i) flips |= (pieces[kFirst + i] & 1U) << i;
    return {rank_of_places<kCount, 12, 2>(&pieces[kFirst]), flips};
  }

  static void place(uint32_t block, Pieces& pieces) { place_by_rank<kCount, 12, 2>(block, &pieces[kFirst]); }
  static uint32_t turned(int /*move*/, Entry first, uint32_t within) { return first.within ^ within; }
};

using FirstEdges = Edges<kCorners>;
using LastEdges = Edges<kCorners + FirstEdges::kCount>;

template <class Group>
constexpr size_t kBytes = size_t{Group::kBlocks} * Group::kWithin / 2;

template <class Group>
size_t index_of(const Pieces& pieces) {
  const Entry entry = Group::entry(pieces);
  return size_t{entry.block} * Group::kWithin + entry.within;
}

int read(std::span<const uint8_t> table, size_t index) { return table[index / 2] >> index % 2 * 4 & 15; }

// Breadth first, a pass over the table for each depth.
template <class Group>
void build(std::span<uint8_t> table, const ReportProgress& report) {
  constexpr int kUnseen = 15;
  const Group group;
  size_t filled = 0;
  std::ranges::fill(table, 0xFF);
  const auto reach = [&](size_t index, int depth) {
    const int is_new = read(table, index) == kUnseen ? 1 : 0;
    table[index / 2] ^= is_new * (kUnseen ^ depth) << index % 2 * 4;
    filled += is_new;
  };
  reach(index_of<Group>(solved()), 0);
  std::vector<uint32_t> frontier(Group::kWithin + 1);
  for (int depth = 0; depth + 1 < kUnseen && filled < 2 * table.size(); ++depth) {
    for (uint32_t block = 0; block < Group::kBlocks; ++block) {
      if (block % 4096 == 0) report(static_cast<double>(filled) / static_cast<double>(2 * table.size()));
      size_t count = 0;
      for (uint32_t within = 0; within < Group::kWithin; ++within) {
        frontier[count] = within;
        count += read(table, size_t{block} * Group::kWithin + within) == depth ? 1 : 0;
      }
      Pieces placed = solved();
      if (count > 0) Group::place(block, placed);
      for (int move = 0; move < kTurns && count > 0; ++move) {
        Pieces pieces = placed;
        turn(geometry(), pieces, move);
        const Entry first = Group::entry(pieces);
        for (const uint32_t within : std::span(frontier).first(count))
          reach(size_t{first.block} * Group::kWithin + group.turned(move, first, within), depth + 1);
      }
    }
  }
}

}  // namespace

size_t Patterns::bytes() { return kBytes<Corners> + kBytes<FirstEdges> + kBytes<LastEdges>; }

Patterns::Patterns()
    : tables_{cached_table("cube-corners.v1", kBytes<Corners>, build<Corners>),
              cached_table("cube-first-edges.v1", kBytes<FirstEdges>, build<FirstEdges>),
              cached_table("cube-last-edges.v1", kBytes<LastEdges>, build<LastEdges>)} {}

const Patterns& Patterns::get() {
  static const Patterns patterns;
  return patterns;
}

// The corners' own entry has the right parity.
int Patterns::bound(const Pieces& pieces) const {
  const std::array indices{index_of<Corners>(pieces), index_of<FirstEdges>(pieces),
                           index_of<LastEdges>(pieces)};
  const int corners = read(tables_[0], indices[0]);
  const int most = std::max({corners, read(tables_[1], indices[1]), read(tables_[2], indices[2])});
  return most + (most - corners) % 2;
}

}  // namespace coppice::cube
