#include "nn/board_batch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coppice::nn {
namespace {

using Place = BoardFeatures::Place;

Place turned(Place place, Place extent, int symmetry) {
  if ((symmetry & 2) != 0) place[0] = extent[0] - 1 - place[0];
  if ((symmetry & 1) != 0) place[1] = extent[1] - 1 - place[1];
  return (symmetry & 4) != 0 ? Place{place[1], place[0]} : place;
}

// Sines and cosines of x and y, at periods of about 8 and 40 squares.
void write_position_code(Place place, float* code) {
  for (const int coordinate : place) {
    for (const float frequency : {0.8F, 0.16F}) {
      *code++ = std::sin(frequency * static_cast<float>(coordinate));
      *code++ = std::cos(frequency * static_cast<float>(coordinate));
    }
  }
}

// An index of -1 stays as it is.
template <class Index>
void append_shifted(std::vector<Index>& to, std::span<const Index> from, int64_t shift) {
  to.resize(to.size() + from.size());
  std::ranges::transform(from, to.end() - std::ssize(from), [by = static_cast<Index>(shift)](Index index) {
    return index < 0 ? -1 : index + by;
  });
}

}  // namespace

std::string_view name_of(HeuristicKind kind) {
  return kind == HeuristicKind::kAdmissible ? kBoundNetwork : kGuideNames[static_cast<size_t>(kind)];
}

HeuristicKind heuristic_kind(std::string_view name) {
  if (name == kBoundNetwork) return HeuristicKind::kAdmissible;
  const auto* found = std::ranges::find(kGuideNames, name);
  if (found == kGuideNames.end()) throw DataError("'{}' is not a heuristic network", name);
  return static_cast<HeuristicKind>(found - kGuideNames.begin());
}

BoardInput::BoardInput(const Model& model)
    : kind(heuristic_kind(model.network)),
      planes(model.size("planes")),
      piece_kinds(model.size("piece_kinds")) {
  if (kind == HeuristicKind::kMlp) side = model.size("side");
}

void BoardInput::check_fits(const BoardFeatures& board) const {
  if ((planes != board.channels && planes != board.one_hot_channels) || piece_kinds != board.piece_kinds) {
    throw DataError("the network takes {} planes and {} kinds of piece, and the instance has {} and {}",
                    planes, piece_kinds, board.channels, board.piece_kinds);
  }
  if (kind == HeuristicKind::kRecurrent && !board.goals)
    throw DataError(
        "recurrent spreads values from goal squares, and this domain has none; use another --net");
  constexpr int kMostAttended = 16'384;  // one state then takes about half a second
  if (kind == HeuristicKind::kCoat && board.cells > kMostAttended) {
    throw DataError("coat takes boards of up to {} open squares, and this has {}; use another --net",
                    kMostAttended, board.cells);
  }
  if (side > 0 && std::ranges::max(board.extent) > side) {
    throw DataError(
        "this mlp takes boards whose open squares span at most {0}x{0}, and these span {1}x{2}; train it "
        "with a "
        "larger --side, or use another --net",
        side, board.extent[0], board.extent[1]);
  }
}

int BoardInput::columns() const {
  if (runs_once(kind)) return planes;
  if (kind == HeuristicKind::kMlp) return side * side * (planes + piece_kinds);
  return planes + piece_kinds + (kind == HeuristicKind::kCoat ? kPositionCode : 0);
}

void BoardBatch::set_board(const BoardFeatures& board, int symmetry) {
  input.check_fits(board);
  if (!board.can_turn) symmetry = 0;
  is_one_hot = is_one_hot && input.planes == board.one_hot_channels;
  const bool flat = input.kind == HeuristicKind::kMlp;
  const int width = flat ? input.planes + input.piece_kinds : input.columns();
  board_planes_.assign(flat ? columns() : columns() * board.cells, 0);
  piece_planes_.resize(board.cells);
  for (int cell = 0; cell < board.cells; ++cell) {
    const Place place = turned(board.places[cell], board.extent, symmetry);
    const int first = width * (flat ? place[1] * input.side + place[0] : cell);
    std::copy_n(&board.planes[static_cast<size_t>(cell) * board.channels], input.planes,
                &board_planes_[first]);
    piece_planes_[cell] = first + input.planes;
    if (input.kind == HeuristicKind::kCoat)
      write_position_code(place, &board_planes_[piece_planes_[cell] + input.piece_kinds]);
  }
  // Planes do not depend on orientation, so a symmetry only permutes each cell's neighbours.
  board_neighbours_.resize(flat ? 0 : board.neighbours.size());
  for (int i = 0; i < BoardFeatures::kStencil; ++i) {
    const auto [x, y] = turned({i % 3, i / 3}, {3, 3}, symmetry);
    for (size_t first = 0; first < board_neighbours_.size(); first += BoardFeatures::kStencil)
      board_neighbours_[first + (3 * y + x)] = board.neighbours[first + i];
  }
  if (input.kind == HeuristicKind::kRecurrent) {
    board_goals_ = board.goals.value_or(std::vector<int32_t>());
    board_twins_ = board.twins;
    board_twins_.resize(board.cells);
    if (board.twins.empty()) std::ranges::iota(board_twins_, 0);
  }
  source_.reset();
}

void BoardBatch::add_state(std::span<const Piece> state, float base) {
  const bool is_new = !source_;
  if (is_new) {
    source_ = board_rows();
    planes.append_range(board_planes_);
    append_shifted<int32_t>(neighbours, board_neighbours_, *source_);
    append_shifted<int32_t>(goals, board_goals_, *source_);
    append_shifted<int32_t>(twins, board_twins_, *source_);
  }
  if (is_new || has_copies()) {
    sources.push_back(*source_);
    starts.push_back(starts.back() + static_cast<int32_t>(board_planes_.size() / columns()));
  }
  for (const float value : state_context(base, state.size())) context.push_back(value);
  const int32_t first = starts.end()[-2];
  const int kinds = input.piece_kinds;
  const auto end_bag = [&] { pieces.starts.push_back(static_cast<int32_t>(pieces.rows.size())); };
  if (!has_copies()) {
    for (const Piece piece : state) pieces.rows.push_back(first * kinds + piece);
    return end_bag();
  }
  const auto first_value = static_cast<int64_t>(first * columns());
  for (const Piece piece : state) marks.push_back(first_value + piece_planes_[piece / kinds] + piece % kinds);
  for (int kind = 0; kind < kinds && input.kind != HeuristicKind::kMlp; ++kind) {
    for (const Piece piece : state) {
      if (piece % kinds == kind) pieces.rows.push_back(first + piece / kinds);
    }
    end_bag();
  }
}

void BoardBatch::append(const BoardBatch& other) {
  const int64_t first = starts.back();
  is_one_hot = is_one_hot && other.is_one_hot;
  append_shifted<int32_t>(neighbours, other.neighbours, board_rows());
  append_shifted<int32_t>(goals, other.goals, board_rows());
  append_shifted<int32_t>(twins, other.twins, board_rows());
  append_shifted<int32_t>(sources, other.sources, board_rows());
  planes.append_range(other.planes);
  append_shifted<int32_t>(starts, std::span(other.starts).subspan(1), first);
  append_shifted<int64_t>(marks, other.marks, first * input.columns());
  append_shifted<int32_t>(pieces.starts, std::span(other.pieces.starts).subspan(1), std::ssize(pieces.rows));
  append_shifted<int32_t>(pieces.rows, other.pieces.rows, has_copies() ? first : first * input.piece_kinds);
  context.append_range(other.context);
  source_.reset();
}

void BoardBatch::clear() {
  planes.clear();
  neighbours.clear();
  goals.clear();
  twins.clear();
  starts.resize(1);
  sources.clear();
  marks.clear();
  pieces.rows.clear();
  pieces.starts.resize(1);
  context.clear();
  source_.reset();
}

void BoardBatch::copy_planes(float* copies) const {
  for (size_t i = 0; i < sources.size(); ++i)
    std::copy_n(&planes[sources[i] * columns()], (starts[i + 1] - starts[i]) * columns(),
                copies + starts[i] * columns());
  for (const int64_t mark : marks) copies[mark] = 1;
}

void BoardBatch::copy_neighbours(std::vector<int32_t>& copies) const {
  constexpr size_t kStencil = BoardFeatures::kStencil;
  copies.clear();
  for (size_t i = 0; i < sources.size() && !neighbours.empty(); ++i) {
    append_shifted<int32_t>(
        copies, std::span(neighbours).subspan(sources[i] * kStencil, (starts[i + 1] - starts[i]) * kStencil),
        starts[i] - sources[i]);
  }
}

}  // namespace coppice::nn
