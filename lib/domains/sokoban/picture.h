#pragma once

#include <string_view>

#include "domains/scene.h"
#include "domains/sokoban/level.h"

namespace coppice::sokoban {

// The plan must keep to the rules.
Scene draw(Level level, std::string_view plan);

}  // namespace coppice::sokoban
