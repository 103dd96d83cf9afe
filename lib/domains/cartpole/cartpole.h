#pragma once

#include "domains/domain.h"

namespace coppice::cartpole {

const Domain& domain();

}  // namespace coppice::cartpole
