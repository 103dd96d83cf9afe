#pragma once

#include "domains/domain.h"

namespace coppice::maze {

const Domain& domain();

}  // namespace coppice::maze
