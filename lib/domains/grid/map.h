// A MovingAI map with octile moves, and a query on it.
//
// Costs are whole ticks. The two lengths are a convergent of the square root of 2, so close that any two
// paths on a map compare in ticks as they really do.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::grid {

inline constexpr int kMaxSide = 4096;

using Length = int64_t;
inline constexpr Length kStraight = 93'222'358;
inline constexpr Length kDiagonal = 131'836'323;

// The diagonals are named by the keys around S.
inline constexpr int kMoves = 8;
inline constexpr std::string_view kMoveLetters = "udlrqezc";
inline constexpr std::array<int, kMoves> kAcross{0, 0, -1, 1, -1, 1, -1, 1};
inline constexpr std::array<int, kMoves> kDown{-1, 1, 0, 0, -1, -1, 1, 1};
constexpr Length length_of(int move) { return kStraight + move / 4 * (kDiagonal - kStraight); }

constexpr int opposite_of(int move) { return move ^ (1 + move / 4 * 2); }

struct alignas(4) Square {
  int16_t x;
  int16_t y;

  bool operator==(const Square& other) const {
    return std::bit_cast<uint32_t>(*this) == std::bit_cast<uint32_t>(other);
  }

  Square after(int move) const {
    return {static_cast<int16_t>(x + kAcross[move]), static_cast<int16_t>(y + kDown[move])};
  }

  // In one sum, which is right where both coordinates stay at 0 or above.
  Square after_legal(int move) const {
    static constexpr std::array<int32_t, kMoves> kSums{-65536, 65536, -1, 1, -65537, -65535, 65535, 65537};
    static_assert(std::endian::native == std::endian::little);
    return std::bit_cast<Square>(std::bit_cast<int32_t>(*this) + kSums[move]);
  }

  // With nothing in the way.
  Length octile(Square other) const {
    const int across = std::abs(x - other.x);
    const int down = std::abs(y - other.y);
    return std::max(across, down) * kStraight + std::min(across, down) * (kDiagonal - kStraight);
  }
};

class Map {
 public:
  static constexpr char kGround = '.';
  static constexpr char kBlocked = '@';
  static constexpr char kWater = 'W';

  // From rows of MovingAI's letters. Throws DataError unless they make a rectangle.
  explicit Map(std::string_view rows);
  std::string text() const;

  size_t index(Square square) const { return static_cast<size_t>(square.y) * width + square.x; }
  size_t squares() const { return marks_.size(); }
  // Outside the map is blocked.
  char mark(int x, int y) const {
    return x < 0 || y < 0 || x >= width || y >= height ? kBlocked
                                                       : marks_[static_cast<size_t>(y) * width + x];
  }
  // A bit for each legal move.
  unsigned moves(Square square) const { return moves_[index(square)]; }

  int width = 0;
  int height = 0;

 private:
  void find_moves();

  std::string marks_;
  std::vector<uint8_t> moves_;
};

// Its text is the start's x and y and the goal's, either after a shared map's reference or on a line above
// the rows.
struct Query {
  // Throws DataError if it is malformed.
  explicit Query(std::string_view text);
  std::string text() const;

  std::shared_ptr<const Map> map;
  std::string reference;  // if the map is shared
  Square start{};
  Square goal{};
};

}  // namespace coppice::grid
