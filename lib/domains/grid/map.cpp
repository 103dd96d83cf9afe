#include "domains/grid/map.h"

#include <deque>
#include <mutex>
#include <utility>

#include "core/errors.h"
#include "core/shared_text.h"
#include "core/text.h"
#include "domains/lines.h"

namespace coppice::grid {
namespace {

// Queries come map by map, so only the last few maps are kept prepared.
std::shared_ptr<const Map> shared_map(std::string_view reference) {
  constexpr size_t kKept = 32;
  static std::mutex mutex;
  static std::deque<std::pair<std::string, std::shared_ptr<const Map>>> recent;
  const std::scoped_lock lock(mutex);
  for (const auto& [name, map] : recent) {
    if (name == reference) return map;
  }
  recent.emplace_front(reference, std::make_shared<const Map>(shared_text(reference)));
  if (recent.size() > kKept) recent.pop_back();
  return recent.front().second;
}

// What each of MovingAI's letters stands for, and 0 for any other.
constexpr std::array<char, 256> kMarks = [] {
  std::array<char, 256> marks{};
  marks['.'] = marks['G'] = marks['S'] = Map::kGround;
  marks['@'] = marks['O'] = marks['T'] = Map::kBlocked;
  marks['W'] = Map::kWater;
  return marks;
}();

Square checked(const Map& map, std::string_view what, int x, int y) {
  if (x < 0 || y < 0 || x >= map.width || y >= map.height)
    throw DataError("the {} ({}, {}) is off the {}x{} map", what, x, y, map.width, map.height);
  if (map.mark(x, y) == Map::kBlocked)
    throw DataError("the {} ({}, {}) is on a wall; x is the column, from 0", what, x, y);
  return {static_cast<int16_t>(x), static_cast<int16_t>(y)};
}

}  // namespace

Map::Map(std::string_view rows) {
  const std::vector<std::string_view> lines = split_lines(rows);
  const size_t length = lines.empty() ? 0 : trim(lines[0]).size();
  if (length == 0 || std::max(length, lines.size()) > kMaxSide)
    throw DataError("the map is {}x{}, and a side has 1 to {} squares", length, lines.size(), kMaxSide);
  width = static_cast<int>(length);
  height = static_cast<int>(lines.size());
  marks_.resize(length * lines.size());
  for (int y = 0; y < height; ++y) {
    const std::string_view row = trim(lines[y]);
    if (row.size() != length)
      throw DataError("row {} of the map has {} squares, and the first has {}", y + 1, row.size(), length);
    std::ranges::transform(row, &marks_[index({0, static_cast<int16_t>(y)})],
                           [](unsigned char letter) { return kMarks[letter]; });
  }
  if (const size_t bad = marks_.find('\0'); bad != std::string::npos) {
    throw DataError("row {} of the map has '{}'; a map is made of . G S @ O T W", bad / width + 1,
                    valid_utf8(trim(lines[bad / width]).substr(bad % width, 1)));
  }
  find_moves();
}

// Water can be left but not entered. A diagonal needs both of the squares beside it. This is written without
// branches, on rows with a wall at each end, so that it takes many squares at a time.
void Map::find_moves() {
  const size_t stride = width + 2;
  std::string framed(stride * (height + 2), kBlocked);
  for (size_t y = 0; std::cmp_less(y, height); ++y)
    marks_.copy(&framed[(y + 1) * stride + 1], width, y * width);
  moves_.resize(marks_.size());
  for (size_t y = 0; std::cmp_less(y, height); ++y) {
    const char* __restrict above = &framed[y * stride];
    const char* __restrict level = above + stride;
    const char* __restrict below = level + stride;
    uint8_t* __restrict moves = &moves_[y * width];
    for (size_t x = 0; x + 2 < stride; ++x) {
      const char here = level[x + 1];
      const auto free = [here](char there) {
        return static_cast<uint8_t>(static_cast<int>(there == kGround) | static_cast<int>(there == here));
      };
      const uint8_t up = free(above[x + 1]);
      const uint8_t down = free(below[x + 1]);
      const uint8_t left = free(level[x]);
      const uint8_t right = free(level[x + 2]);
      const int diagonals = (up & left & free(above[x])) | (up & right & free(above[x + 2])) << 1 |
                            (down & left & free(below[x])) << 2 | (down & right & free(below[x + 2])) << 3;
      moves[x] =
          (up | down << 1 | left << 2 | right << 3 | diagonals << 4) & -static_cast<int>(here != kBlocked);
    }
  }
}

std::string Map::text() const {
  std::string rows;
  for (size_t first = 0; first < marks_.size(); first += width) rows.append(marks_, first, width) += '\n';
  return rows;
}

Query::Query(std::string_view text) : reference(reference_in(text).value_or("")) {
  const size_t end = std::min(text.find('\n'), text.size());
  const std::vector<int> ends = whole_numbers(text.substr(reference.size(), end - reference.size()));
  if (ends.size() != 4)
    throw DataError("wanted the x and y of a start and a goal, found {} numbers", ends.size());
  map = reference.empty() ? std::make_shared<const Map>(text.substr(std::min(end + 1, text.size())))
                          : shared_map(reference);
  start = checked(*map, "start", ends[0], ends[1]);
  goal = checked(*map, "goal", ends[2], ends[3]);
}

std::string Query::text() const {
  const std::string ends = fmt::format("{} {} {} {}", start.x, start.y, goal.x, goal.y);
  return reference.empty() ? ends + '\n' + map->text() : reference + ' ' + ends;
}

}  // namespace coppice::grid
