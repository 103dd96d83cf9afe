#pragma once

#include <span>
#include <vector>

namespace coppice::training {

// Generalised advantage estimation (Schulman et al., 2016). `values` has one more entry than `rewards`:
// that of the state where the episode stopped, which is zero only if that state is terminal.
inline std::vector<float> advantages(std::span<const float> rewards, std::span<const float> values,
                                     double gamma, double lambda) {
  std::vector<float> result(rewards.size());
  double advantage = 0;
  for (size_t t = rewards.size(); t-- > 0;) {
    advantage = rewards[t] + gamma * values[t + 1] - values[t] + gamma * lambda * advantage;
    result[t] = static_cast<float>(advantage);
  }
  return result;
}

}  // namespace coppice::training
