#pragma once

#include "domains/domain.h"

namespace coppice::sokoban {

const Domain& domain();

}  // namespace coppice::sokoban
