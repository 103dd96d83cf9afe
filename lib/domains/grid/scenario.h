// MovingAI's .scen files (Sturtevant, 2012), and the .map files that they name.
#pragma once

#include "domains/text_format.h"

namespace coppice::grid {

TextFormat scenario_format();

}  // namespace coppice::grid
