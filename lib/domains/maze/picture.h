#pragma once

#include "domains/maze/rules.h"
#include "domains/scene.h"

namespace coppice::maze {

Scene draw(const Rules& rules, std::string_view plan);

}  // namespace coppice::maze
