#pragma once

#include "domains/domain.h"

namespace coppice::cube {

const Domain& domain();

}  // namespace coppice::cube
