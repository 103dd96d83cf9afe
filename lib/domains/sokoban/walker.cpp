#include "domains/sokoban/walker.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace coppice::sokoban {
namespace {

template <size_t kWords>
using Bits = std::array<uint64_t, kWords>;

template <size_t kWords>
void flip(Bits<kWords>& bits, size_t bit) {
  for (size_t w = 0; w < kWords; ++w)
    bits[w] ^= static_cast<uint64_t>(kWords == 1 || bit / 64 == w) << bit % 64;
}

// Word w of the bits moved up or down by 1 to 63 places.
template <size_t kWords>
uint64_t up(const Bits<kWords>& bits, size_t w, int places) {
  return bits[w] << places | (w > 0 ? bits[w - 1] >> (64 - places) : 0);
}
template <size_t kWords>
uint64_t down(const Bits<kWords>& bits, size_t w, int places) {
  return bits[w] >> places | (w + 1 < kWords ? bits[w + 1] << (64 - places) : 0);
}

}  // namespace

Walker::Walker(const Board& board) : board_(board), slot_(board.cells + 1), queue_(board.cells) {
  for (const auto& place : board.place) row_bits_ = std::max(row_bits_, place[0] + 1);
  const size_t area = static_cast<size_t>(row_bits_) * (board.place.back()[1] + 1);
  if (row_bits_ >= 64 || area > 64 * kMaxWords) {
    std::ranges::iota(slot_, 0);
    steps_.assign(board.cells + 1, kUnreached);
    return;
  }
  words_ = (area + 63) / 64;
  for (int cell = 0; cell < board.cells; ++cell) {
    slot_[cell] = board.place[cell][1] * row_bits_ + board.place[cell][0];
    flip(floor_, slot_[cell]);
    if (board.next[cell][0] != board.cells) flip(has_left_, slot_[cell]);
    if (board.next[cell][2] != board.cells) flip(has_right_, slot_[cell]);
  }
  slot_[board.cells] = area;
  steps_.assign(area + 1, kUnreached);
}

void Walker::walk(std::span<const Box> boxes, Cell player, int32_t limit) {
  switch (words_) {
    case 1:
      return walk_by_bits<1>(boxes, player, limit);
    case 2:
      return walk_by_bits<2>(boxes, player, limit);
    case 3:
      return walk_by_bits<3>(boxes, player, limit);
    case kMaxWords:
      return walk_by_bits<kMaxWords>(boxes, player, limit);
    default:
      return walk_by_queue(boxes, player, limit);
  }
}

template <size_t kWords>
void Walker::walk_by_bits(std::span<const Box> boxes, Cell player, int32_t limit) {
  const auto spread = [&](const Bits<kWords>& bits, size_t w) {
    return (up(bits, w, 1) & has_left_[w]) | (down(bits, w, 1) & has_right_[w]) | up(bits, w, row_bits_) |
           down(bits, w, row_bits_);
  };
  Bits<kWords> occupied{};
  for (const Box& box : boxes) {
    flip(occupied, slot_[box.cell]);
    for (const Cell beside : board_.next[box.cell]) steps_[slot_[beside]] = kUnreached;
  }
  Bits<kWords> front{};
  Bits<kWords> unseen;
  Bits<kWords> wanted;
  flip(front, slot_[player]);
  for (size_t w = 0; w < kWords; ++w) {
    unseen[w] = floor_[w] & ~occupied[w];
    wanted[w] = spread(occupied, w) & unseen[w];
  }
  for (int32_t steps = 0; steps < limit; ++steps) {
    Bits<kWords> next;
    uint64_t moving = 0;
    uint64_t missing = 0;
    for (size_t w = 0; w < kWords; ++w) {
      for (uint64_t hits = front[w] & wanted[w]; hits != 0; hits &= hits - 1) {
        steps_[w * 64 + std::countr_zero(hits)] = steps;
      }
      unseen[w] &= ~front[w];
      next[w] = spread(front, w) & unseen[w];
      moving |= next[w];
      missing |= wanted[w] & unseen[w];
    }
    if (moving == 0 || missing == 0) return;
    front = next;
  }
}

void Walker::walk_by_queue(std::span<const Box> boxes, Cell player, int32_t limit) {
  std::ranges::fill(steps_, kUnreached);
  if (limit <= 0) return;
  const auto mark_obstacles = [&](int32_t value) {
    steps_[slot_[board_.cells]] = value;
    for (const Box& box : boxes) steps_[slot_[box.cell]] = value;
  };
  mark_obstacles(0);
  steps_[slot_[player]] = 0;
  queue_[0] = player;
  for (size_t head = 0, tail = 1; head < tail; ++head) {
    const int32_t steps = steps_[slot_[queue_[head]]] + 1;
    if (steps >= limit) break;
    for (const Cell next : board_.next[queue_[head]]) {
      if (steps_[slot_[next]] != kUnreached) continue;
      steps_[slot_[next]] = steps;
      queue_[tail++] = next;
    }
  }
  mark_obstacles(kUnreached);
}

std::string Walker::route(std::span<const Box> boxes, Cell from, Cell to) {
  std::string letters;
  if (from == to) return letters;
  walk_by_queue(boxes, to, kUnreached);
  while (from != to) {
    int direction = 0;
    while (steps_to(board_.next[from][direction]) >= steps_to(from)) ++direction;
    letters += kStepLetters[direction];
    from = board_.next[from][direction];
  }
  return letters;
}

}  // namespace coppice::sokoban
