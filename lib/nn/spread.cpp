#include "nn/spread.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "nn/board_batch.h"

namespace coppice::nn {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();
constexpr std::array kSides{1, 3, 5, 7};  // in a stencil

}  // namespace

void spread(const BoardBatch& batch, Matrix costs, Matrix values, std::span<int32_t> next) {
  std::fill_n(values.data, values.rows * kSpreadWidth, kUnreached);
  std::ranges::fill(next, -1);
  std::vector<uint8_t> waits(values.rows);
  std::deque<int32_t> changed(batch.goals.begin(), batch.goals.end());
  for (const int32_t goal : batch.goals) std::ranges::fill(values.row(goal), 0.0F);

  const auto step = [&](int32_t cell, int32_t onto) {
    float* own = values.row(cell).data();
    std::array<float, kSpreadWidth> through{};
    int gains = 0;
    for (size_t i = 0; i < kSpreadWidth; ++i) {
      through[i] = costs.row(cell)[i] + values.row(onto)[i];
      gains |= static_cast<int>(through[i] < own[i]);
    }
    if (gains == 0) return;
    for (size_t i = 0; i < kSpreadWidth && !next.empty(); ++i) {
      int32_t& source = next[static_cast<size_t>(cell) * kSpreadWidth + i];
      source = through[i] < own[i] ? onto : source;
    }
    for (size_t i = 0; i < kSpreadWidth; ++i) own[i] = std::min(own[i], through[i]);
    if (std::exchange(waits[cell], 1) == 0) changed.push_back(cell);
  };
  const auto step_from_around = [&](int32_t middle, int32_t onto) {
    for (const int side : kSides) {
      const int32_t cell = batch.neighbours[static_cast<size_t>(middle) * BoardFeatures::kStencil + side];
      if (cell >= 0) step(cell, onto);
    }
  };
  for (; !changed.empty(); changed.pop_front()) {
    const int32_t onto = changed.front();
    waits[onto] = 0;
    step_from_around(onto, onto);
    if (batch.twins[onto] != onto) step_from_around(batch.twins[onto], onto);
  }
  std::replace(values.data, values.data + values.rows * kSpreadWidth, kUnreached, 0.0F);
}

// From the leaves of each channel's tree inwards.
void gather_along_paths(std::span<const int32_t> next, Matrix gradient) {
  const auto onward = [&](size_t at) {
    return static_cast<size_t>(next[at]) * kSpreadWidth + at % kSpreadWidth;
  };
  std::vector<int32_t> branches(next.size());
  for (size_t at = 0; at < next.size(); ++at) {
    if (next[at] >= 0) ++branches[onward(at)];
  }
  for (size_t leaf = 0; leaf < next.size(); ++leaf) {
    for (size_t at = leaf; branches[at] == 0 && next[at] >= 0; at = onward(at)) {
      gradient.data[onward(at)] += gradient.data[at];
      branches[at] = -1;
      --branches[onward(at)];
    }
  }
  for (size_t at = 0; at < next.size(); ++at) gradient.data[at] = next[at] < 0 ? 0 : gradient.data[at];
}

}  // namespace coppice::nn
