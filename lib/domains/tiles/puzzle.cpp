#include "domains/tiles/puzzle.h"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "core/distinct.h"
#include "core/text.h"
#include "domains/lines.h"

namespace coppice::tiles {
namespace {

constexpr std::array<std::string_view, 2> kGoals{"blank-first", "blank-last"};

bool fits(Frame frame) {
  return std::min(frame.width, frame.height) >= 2 && std::max(frame.width, frame.height) <= kMaxSide;
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t")); }

// Each takes its word off the front of the text, if it is there.
std::optional<Frame> take_size(std::string_view& text) {
  const std::string_view word = first_word(text);
  const size_t cross = word.find_first_of("xX");
  if (cross == std::string_view::npos) return std::nullopt;
  const std::vector<int> sides =
      whole_numbers(fmt::format("{} {}", word.substr(0, cross), word.substr(cross + 1)));
  if (sides.size() != 2 || !fits({sides[0], sides[1]}))
    throw DataError("the size is {0:.20}, and sizes run from 2x2 to {1}x{1}", word, kMaxSide);
  text = trim(text.substr(word.size()));
  return Frame{sides[0], sides[1]};
}

std::string_view take_goal(std::string_view& text) {
  const std::string_view word = first_word(text);
  if (!std::ranges::contains(kGoals, word)) return "";
  text = trim(text.substr(word.size()));
  return word;
}

int side_of(size_t cells) { return static_cast<int>(std::sqrt(static_cast<double>(cells))); }

// The first of these lines as one puzzle, if they are its rows: all that follow each other, or else a square.
size_t join_rows(std::span<Entry> lines) {
  std::vector<std::vector<int>> rows;
  for (const Entry& line : lines.first(std::min<size_t>(lines.size(), kMaxSide))) {
    if (line.line != lines[0].line + rows.size() || line.text.size() > 8 * kMaxSide ||
        line.text.find_first_not_of("0123456789 \t,;[]()") != std::string::npos)
      break;
    try {
      rows.push_back(whole_numbers(line.text));
    } catch (const DataError&) {
      return 0;
    }
  }
  for (const size_t height : {rows.size(), rows.empty() ? 0 : rows[0].size()}) {
    if (height < 2 || height > rows.size()) continue;
    std::vector<int> tiles;
    for (const auto& row : std::span(rows).first(height)) {
      if (row.size() == rows[0].size()) tiles.append_range(row);
    }
    std::vector<int> sorted = tiles;
    keep_distinct(sorted);
    if (sorted.empty() || sorted.size() != height * rows[0].size() ||
        std::cmp_not_equal(sorted.back() + int64_t{1}, sorted.size()))
      continue;
    lines[0].text = fmt::format("{}x{} {}", rows[0].size(), height, fmt::join(tiles, " "));
    return height;
  }
  return 0;
}

}  // namespace

std::vector<Entry> split_puzzles(std::string_view file) {
  std::vector<Entry> lines = split_one_a_line(file);
  std::vector<Entry> puzzles;
  size_t rows = 0;
  for (size_t i = 0; i < lines.size(); i += std::max<size_t>(rows, 1)) {
    const bool may_start = i == 0 || rows > 0 || lines[i].line != lines[i - 1].line + 1;
    rows = may_start ? join_rows(std::span(lines).subspan(i)) : 0;
    puzzles.push_back(std::move(lines[i]));
  }
  return puzzles;
}

void complete_line(Entry& entry, const std::string& goal) {
  std::string_view text = entry.text;
  const std::optional<Frame> size = take_size(text);
  const std::string_view own = take_goal(text);
  if (own.empty() && goal.empty())
    throw UsageError(
        "tiles need --goal blank-first or --goal blank-last, since a list of tiles does not say which");
  if (!own.empty() && !goal.empty() && own != goal)
    throw DataError("its goal is {}, and --goal is {}", own, goal);
  if (text.contains('_')) throw DataError("it has a '_'; the blank is written 0");
  std::vector<int> tiles = whole_numbers(text);
  if (const int side = side_of(tiles.size());
      !size && side > 2 && std::cmp_equal(side * side + 1, tiles.size())) {
    if (entry.name.empty()) entry.name = std::to_string(tiles[0]);
    tiles.erase(tiles.begin());
  }
  entry.text = fmt::format("{}{} {}", size ? fmt::format("{}x{} ", size->width, size->height) : "",
                           own.empty() ? goal : own, fmt::join(tiles, " "));
}

Tiles::Tiles(Frame frame, bool is_turned) : frame_(frame), is_turned_(is_turned), start_(goal()) {}

Tiles::Tiles(std::string_view text) {
  text = trim(text);
  const std::optional<Frame> size = take_size(text);
  const std::string_view goal = take_goal(text);
  const std::vector<int> tiles = whole_numbers(text);
  if (goal.empty()) throw DataError("wanted blank-first or blank-last before the tiles");
  is_turned_ = goal == kGoals[1];
  frame_ = size.value_or(Frame{side_of(tiles.size()), side_of(tiles.size())});
  const int cells = frame_.cells();
  if (size && std::cmp_not_equal(cells, tiles.size()))
    throw DataError("a {}x{} board has {} numbers, and this has {}", frame_.width, frame_.height, cells,
                    tiles.size());
  if (!fits(frame_) || std::cmp_not_equal(cells, tiles.size())) {
    throw DataError(
        "{0} numbers make no square from 2x2 to {1}x{1}; a puzzle is one line, and any other shape starts "
        "with its size, such as 4x3",
        tiles.size(), kMaxSide);
  }
  start_.assign(cells, cells);
  for (int cell = 0; cell < cells; ++cell) {
    const int tile = tiles[cell];
    if (tile < 0 || tile >= cells)
      throw DataError("there is a tile {}, and they run from 0, the blank, to {}; a puzzle is one line", tile,
                      cells - 1);
    Cell& place = start_[is_turned_ ? (cells - tile) % cells : tile];
    if (place != cells) throw DataError("tile {} is there twice", tile);
    place = is_turned_ ? cells - 1 - cell : cell;
  }
}

std::string Tiles::text() const {
  const int cells = frame_.cells();
  std::vector<int> tiles(cells);
  for (int tile = 0; tile < cells; ++tile)
    tiles[is_turned_ ? cells - 1 - start_[tile] : start_[tile]] = is_turned_ ? (cells - tile) % cells : tile;
  return fmt::format("{}x{} {} {}", frame_.width, frame_.height, kGoals[is_turned_ ? 1 : 0],
                     fmt::join(tiles, " "));
}

// A move swaps two cells and takes the blank one step, so the two parities stay equal.
bool Tiles::is_solvable() const {
  Places places = start_;
  int swaps = 0;
  for (size_t tile = 0; tile < places.size(); ++tile) {
    for (; places[tile] != tile; ++swaps) std::swap(places[tile], places[places[tile]]);
  }
  return (swaps + frame_.distance(0, start_[0])) % 2 == 0;
}

Places Tiles::goal() const {
  Places places(frame_.cells());
  std::ranges::iota(places, 0);
  return places;
}

std::optional<int> Tiles::move(State& state, int action) const {
  const int to = frame_.beside(state[0], is_turned_ ? action ^ 1 : action);
  if (to < 0) return std::nullopt;
  std::swap(state[0], *std::ranges::find(state, to));
  return 1;
}

std::string Tiles::plan(std::span<const Cell> blanks) const {
  std::string letters;
  for (size_t i = 1; i < blanks.size(); ++i) {
    int direction = 0;
    while (frame_.beside(blanks[i - 1], direction) != blanks[i]) ++direction;
    letters += action_name(is_turned_ ? direction ^ 1 : direction);
  }
  return letters;
}

// Calls visit(tile, cell) for each tile that a move takes to another cell.
template <class Visit>
void Tiles::walk(int moves, Rng& rng, const Visit& visit) const {
  Places tile_on = goal();
  for (int blank = 0, before = -1; moves > 0;) {
    const int to = frame_.beside(blank, static_cast<int>(rng.below(kDirections)));
    if (to < 0 || to == before) continue;
    visit(tile_on[blank] = tile_on[to], blank);
    before = std::exchange(blank, to);
    --moves;
  }
}

std::vector<GeneratorOption> Tiles::generator_options() {
  return {{"size", "4", "Cells a side: 4, 5x3 (width by height), or a range 3-5"},
          {"scramble", "random",
           "Moves from the goal: a number, a range 10-50, or random for any solvable state"},
          {"goal", "blank-first", "Where the goal has the blank: blank-first or blank-last"}};
}

Generator Tiles::generator(const std::map<std::string, std::string>& options) {
  const SizeRange size = parse_size(options.at("size"));
  if (!fits({size.widths.low, size.heights.low}) || !fits({size.widths.high, size.heights.high}))
    throw UsageError("--size runs from 2 to {} cells a side", kMaxSide);
  if (!std::ranges::contains(kGoals, options.at("goal")))
    throw UsageError("--goal is blank-first or blank-last");
  const auto moves =
      options.at("scramble") == "random" ? std::nullopt : std::optional(parse_range(options.at("scramble")));
  if (moves && moves->high > 10'000'000) throw UsageError("--scramble is at most 10000000");
  return [=, is_turned = options.at("goal") == kGoals[1]](Rng& rng) {
    const auto [width, height] = size.draw(rng);
    Tiles puzzle({width, height}, is_turned);
    Places& places = puzzle.start_;
    if (moves) {
      puzzle.walk(moves->draw(rng), rng, [&](int tile, int /*cell*/) { std::swap(places[0], places[tile]); });
    } else {
      rng.shuffle(places);
      if (!puzzle.is_solvable()) std::swap(places[1], places[2]);
    }
    return puzzle.text();
  };
}

BoardFeatures Tiles::features() const {
  constexpr int kMostCells = 100;
  if (frame_.cells() > kMostCells)
    throw DataError("a guide takes up to {} cells, and this board has {}", kMostCells, frame_.cells());
  BoardFeatures board = BoardFeatures::plain(frame_.width, frame_.height, kPieceKinds);
  // Coordinates would grow with the board. The convolutions see where its edges are.
  board.channels = 1;
  board.planes.assign(board.cells, 1);
  return board;
}

std::vector<Piece> Tiles::pieces(std::span<const Cell> state) const {
  std::vector<Piece> all(state.size() - 1);
  for (int tile = 1; tile < frame_.cells(); ++tile) all[tile - 1] = piece(tile, state[tile]);
  return all;
}

Places Tiles::state_of(std::span<const Piece> pieces) const {
  Places places(frame_.cells());
  for (int tile = 1; tile < frame_.cells(); ++tile) {
    places[tile] = pieces[tile - 1] / kPieceKinds;
    places[0] ^= places[tile] ^ tile;  // the one cell that is left
  }
  return places;
}

std::vector<std::vector<Piece>> Tiles::scramble(int moves, Rng& rng) const {
  std::vector<std::vector<Piece>> states{pieces(goal())};
  walk(moves > 0 ? moves : frame_.cells() * (frame_.width + frame_.height) * 2, rng, [&](int tile, int cell) {
    states.push_back(states.back());
    states.back()[tile - 1] = piece(tile, cell);
  });
  return states;
}

}  // namespace coppice::tiles
