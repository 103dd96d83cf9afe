#pragma once

#include "domains/domain.h"

namespace coppice::tsp {

const Domain& domain();

}  // namespace coppice::tsp
