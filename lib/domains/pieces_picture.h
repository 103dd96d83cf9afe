#pragma once

#include "core/features.h"
#include "domains/scene.h"

namespace coppice {

// A board, and a numbered tile for each piece, from 1, that moves through these states.
Scene draw_pieces(const BoardFeatures& board, std::span<const std::vector<Piece>> states);

}  // namespace coppice
