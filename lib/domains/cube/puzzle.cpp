#include "domains/cube/puzzle.h"

#include <boost/algorithm/string/replace.hpp>
#include <numeric>

#include "core/text.h"

namespace coppice::cube {
namespace {

constexpr std::string_view kBetween = " \t\r\n,\"";

// Facelets may be grouped, but one letter at a time is a scramble.
std::optional<std::string> as_facelets(std::string_view text) {
  std::string letters;
  for (size_t at = 0; (at = text.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kBetween, at) - at);
    if (word.size() < 3 || !std::ranges::all_of(word, [](unsigned char c) { return std::isalpha(c) != 0; }))
      return std::nullopt;
    letters += word;
    at += word.size();
  }
  // So long a run of clockwise turns is far likelier to be facelets with one missing.
  if (letters.size() != kFacelets && letters.size() >= kFacelets - 9)
    throw DataError(
        "it has {} letters, where a cube has 54 facelets; if it is a scramble, put spaces between its turns",
        letters.size());
  return letters.size() == kFacelets ? std::optional(letters) : std::nullopt;
}

Pieces scrambled(std::string text) {
  for (const char* prime : {"’", "‘", "′", "´", "`"}) boost::replace_all(text, prime, "'");
  Pieces pieces = solved();
  if (text.find_first_not_of(kBetween) == std::string::npos)
    throw DataError("wanted a scramble or 54 facelets, found nothing");
  for (size_t at = 0; (at = text.find_first_not_of(kBetween, at)) != std::string::npos;) {
    const size_t face = kFaces.find(text[at]);
    const std::string suffix = text.substr(at + 1, text.find_first_not_of("2'", at + 1) - at - 1);
    if (face == std::string::npos || suffix.size() > 2 || (suffix.size() == 2 && suffix[0] == suffix[1])) {
      throw DataError("wanted a turn of U, R, F, D, L or B, alone or with ' or 2, found '{:.20}'",
                      valid_utf8(text.substr(at, text.find_first_of(kBetween, at) - at)));
    }
    const int quarters = suffix.empty() ? 1 : suffix == "'" ? 3 : 2;
    for (int i = 0; i < quarters; ++i) turn(geometry(), pieces, static_cast<int>(2 * face));
    at += 1 + suffix.size();
  }
  return pieces;
}

// Shuffles and twists the pieces until they can be solved.
Pieces random_state(Rng& rng) {
  for (Pieces pieces = solved();;) {
    for (int piece = 0; piece < kPieces; ++piece) {
      const int first = piece < kCorners ? 0 : kCorners;
      pieces[piece] = static_cast<uint8_t>(solved()[piece] + rng.below(ways_of(piece)));
      std::swap(pieces[piece], pieces[first + rng.below(piece - first + 1)]);
    }
    if (is_solvable(pieces)) return pieces;
  }
}

}  // namespace

Cube::Cube(std::string_view text) {
  const std::optional<std::string> facelets = as_facelets(text);
  start_ = facelets ? from_facelets(*facelets) : scrambled(std::string(text));
}

std::vector<GeneratorOption> Cube::generator_options() {
  return {{"scramble", "10",
           "Quarter turns from the goal: a number, a range 1-20, or random for any solvable state"}};
}

Generator Cube::generator(const std::map<std::string, std::string>& options) {
  if (options.at("scramble") == "random") return [](Rng& rng) { return facelets_of(random_state(rng)); };
  const Range turns = parse_range(options.at("scramble"));
  if (turns.high > 10'000'000) throw UsageError("--scramble is at most 10000000");
  return [turns](Rng& rng) {
    Pieces pieces = solved();
    for (int left = turns.draw(rng), last = -1; left > 0;) {
      const auto move = static_cast<int>(rng.below(kTurns));
      if ((move ^ 1) == last) continue;
      turn(geometry(), pieces, last = move);
      --left;
    }
    return facelets_of(pieces);
  };
}

// Locations have no neighbours to speak of, so they stand apart, and each has a plane of its own.
BoardFeatures Cube::features() {
  constexpr int kSide = 5;
  std::vector<BoardFeatures::Place> places(kLocations);
  for (int cell = 0; cell < kLocations; ++cell) places[cell] = {cell % kSide, cell / kSide};
  BoardFeatures board = BoardFeatures::at(std::move(places));
  for (size_t i = 0; i < board.neighbours.size(); ++i) {
    if (i % BoardFeatures::kStencil != BoardFeatures::kStencil / 2) board.neighbours[i] = -1;
  }
  board.channels = 1 + kLocations;
  board.one_hot_channels = 1;
  board.piece_kinds = kPieces;
  board.can_turn = false;
  board.planes.resize(static_cast<size_t>(kLocations) * board.channels);
  for (int cell = 0; cell < kLocations; ++cell) {
    board.planes[cell * board.channels] = 1;
    board.planes[cell * board.channels + 1 + cell] = 8;
  }
  return board;
}

}  // namespace coppice::cube
