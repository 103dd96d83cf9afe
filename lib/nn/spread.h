// The recurrent network's layer: one step of value iteration, repeated until nothing changes.
//
//   value(goal) = 0,   value(cell) = cost(cell) + the least value of a cell that one move reaches
//
// in each of kSpreadWidth channels. The step has the same weights however often it runs, and it runs for as
// long as the board needs. Only cells beside a change take it again, which gives the same fixed point.
#pragma once

#include "nn/cpu_ops.h"

namespace coppice::nn {

inline constexpr int kSpreadWidth = 16;

// All are [rows, kSpreadWidth], and costs are positive. A cell that reaches no goal gets 0. `next`, unless it
// is empty, gets the cell that each value came from, or -1.
void spread(const BoardBatch& batch, Matrix costs, Matrix values, std::span<int32_t> next);

// Turns the gradient of the values into that of the costs: a cost is part of every value that came through
// it.
void gather_along_paths(std::span<const int32_t> next, Matrix gradient);

}  // namespace coppice::nn
