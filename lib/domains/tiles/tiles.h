#pragma once

#include "domains/domain.h"

namespace coppice::tiles {

const Domain& domain();

}  // namespace coppice::tiles
