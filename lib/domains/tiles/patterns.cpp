#include "domains/tiles/patterns.h"

#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "core/pages.h"
#include "core/table_cache.h"

namespace coppice::tiles {
namespace {

using CellSet = uint64_t;
constexpr int kMostCells = 64;
constexpr int kIndexBits = 24;

size_t entries(Frame frame, size_t tiles) {
  return static_cast<size_t>(std::llround(std::pow(frame.cells(), tiles)));
}

// Tiles hinder each other most when their homes are close, so groups are runs along strips of two columns.
std::vector<std::vector<Cell>> groups_of(Frame frame) {
  if (frame.cells() > kMostCells) return {};
  if (frame == Frame{4, 4}) return {{1, 2, 3}, {4, 5, 8, 9, 12, 13}, {6, 7, 10, 11, 14, 15}};
  std::vector<Cell> order;
  for (int left = 0; left < frame.width; left += 2) {
    for (int row = 0; row < frame.height; ++row) {
      const int y = left % 4 == 0 ? row : frame.height - 1 - row;
      for (int x = left; x < std::min(left + 2, frame.width); ++x) order.push_back(y * frame.width + x);
    }
  }
  order.erase(order.begin());
  for (size_t count = 2;; ++count) {
    const size_t size = (order.size() + count - 1) / count;
    if (size > 6 || entries(frame, size) > size_t{1} << kIndexBits ||
        count * entries(frame, size) > size_t{64} << 20)
      continue;
    std::vector<std::vector<Cell>> groups(count);
    for (size_t i = 0; i < order.size(); ++i) groups[i * count / order.size()].push_back(order[i]);
    return groups;
  }
}

// Breadth first from the goal, over the group's cells and the region that the blank can roam for nothing.
class Builder {
 public:
  Builder(Frame frame, std::span<const Cell> tiles, std::span<uint8_t> moves)
      : frame_(frame),
        tiles_(tiles),
        moves_(moves),
        stride_(std::bit_ceil<size_t>(frame.cells())),
        seen_(moves.size() * stride_ / 8 + sizeof(CellSet)) {
    std::fill_n(seen_.as<uint8_t>(), moves.size() * stride_ / 8 + sizeof(CellSet), 0);
    std::ranges::fill(moves, kUnseen);
    for (int cell = 0; cell < frame.cells(); ++cell) {
      all_ |= only(cell);
      if (cell % frame.width > 0) has_left_ |= only(cell);
    }
  }

  void run(const ReportProgress& report) {
    uint32_t index = 0;
    CellSet taken = 0;
    double arrangements = 1;
    for (size_t i = 0; i < tiles_.size(); ++i) {
      index = index * frame_.cells() + tiles_[i];
      taken |= only(tiles_[i]);
      arrangements *= frame_.cells() - static_cast<double>(i);
    }
    for (reach(index, taken, 0); !next_.empty();) {
      ++depth_;
      std::vector<uint32_t> layer = std::exchange(next_, {});
      for (size_t i = 0; i < layer.size(); ++i) {
        if (i % 65536 == 0) report(static_cast<double>(filled_) / arrangements);
        expand(layer[i] % (1U << kIndexBits), static_cast<int>(layer[i] >> kIndexBits));
      }
    }
  }

 private:
  static constexpr uint8_t kUnseen = 255;
  static CellSet only(int cell) { return CellSet{1} << cell; }

  CellSet around(CellSet cells) const {
    return (cells << frame_.width | cells >> frame_.width | (cells << 1 & has_left_) |
            (cells & has_left_) >> 1) &
           all_;
  }

  CellSet region(CellSet taken, int blank) const {
    CellSet cells = only(blank);
    for (CellSet more = 0; (more = around(cells) & ~taken & ~cells) != 0;) cells |= more;
    return cells;
  }

  void reach(uint32_t index, CellSet taken, int blank) {
    CellSet& word = seen_.as<CellSet>()[index * stride_ / 64];
    const size_t shift = index * stride_ % 64;
    if ((word >> shift & only(blank)) != 0) return;
    word |= region(taken, blank) << shift;
    next_.push_back(index | static_cast<uint32_t>(blank) << kIndexBits);
    filled_ += moves_[index] == kUnseen ? 1 : 0;
    moves_[index] = std::min(moves_[index], depth_);
  }

  void expand(uint32_t index, int blank) {
    const auto cells = static_cast<uint32_t>(frame_.cells());
    std::array<int, 8> places{};
    CellSet taken = 0;
    for (uint32_t i = 0, rest = index; i < tiles_.size(); ++i, rest /= cells)
      taken |= only(places[i] = static_cast<int>(rest % cells));
    const CellSet free = region(taken, blank);
    for (uint32_t i = 0, digit = 1; i < tiles_.size(); ++i, digit *= cells) {
      for (CellSet ways = around(only(places[i])) & free; ways != 0; ways &= ways - 1) {
        const int to = std::countr_zero(ways);
        reach(index + (to - places[i]) * digit, taken ^ only(places[i]) ^ only(to), places[i]);
      }
    }
  }

  Frame frame_;
  std::span<const Cell> tiles_;
  std::span<uint8_t> moves_;
  size_t stride_;
  Pages seen_;  // for each entry, a bit for each cell of the blank
  CellSet all_ = 0;
  CellSet has_left_ = 0;
  uint8_t depth_ = 0;
  size_t filled_ = 0;
  std::vector<uint32_t> next_;
};

}  // namespace

size_t Patterns::bytes_for(Frame frame) {
  size_t total = 0;
  for (const std::vector<Cell>& tiles : groups_of(frame)) total += entries(frame, tiles.size());
  return total;
}

Patterns::Patterns(Frame frame) : mirror_(frame.cells()), bytes_(bytes_for(frame)) {
  for (int cell = 0; cell < frame.cells(); ++cell)
    mirror_[cell] =
        frame.width == frame.height ? cell % frame.width * frame.width + cell / frame.width : cell;
  for (const std::vector<Cell>& tiles : groups_of(frame)) {
    const auto build = [&](std::span<uint8_t> moves, const ReportProgress& report) {
      Builder(frame, tiles, moves).run(report);
    };
    const std::string name =
        fmt::format("tiles-{}x{}-{}.v1", frame.width, frame.height, fmt::join(tiles, "_"));
    groups_.push_back({tiles, cached_table(name, entries(frame, tiles.size()), build).data()});
  }
}

const Patterns& Patterns::of(Frame frame) {
  static std::mutex mutex;
  static std::map<Frame, Patterns> known;
  const std::scoped_lock lock(mutex);
  const auto found = known.find(frame);
  return found != known.end() ? found->second : known.emplace(frame, Patterns(frame)).first->second;
}

}  // namespace coppice::tiles
