#pragma once

#include "domains/domain.h"

namespace coppice::grid {

const Domain& domain();

}  // namespace coppice::grid
