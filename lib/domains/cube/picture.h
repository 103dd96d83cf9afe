#pragma once

#include "domains/cube/puzzle.h"

namespace coppice::cube {

// The cube's net. Each facelet is a sprite, with its face's letter as well as its colour.
Scene draw(const Cube& cube, std::string_view plan);

}  // namespace coppice::cube
