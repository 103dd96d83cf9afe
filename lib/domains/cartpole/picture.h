#pragma once

#include <string_view>

#include "domains/cartpole/rules.h"
#include "domains/scene.h"

namespace coppice::cartpole {

// The true states, without noise. The plan must keep to the rules.
Scene draw(const Rules& rules, std::string_view plan);

}  // namespace coppice::cartpole
