// Keyed random numbers. The standard distributions differ between libraries, so none is used.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace coppice {

// SplitMix64's finaliser: a bijection that spreads every input bit over the output.
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

class Rng {
 public:
  // Each distinct list of keys, such as (seed, instance), starts an independent sequence.
  template <class... Keys>
  explicit Rng(uint64_t seed, Keys... keys) : state_(mix_bits(seed + kIncrement)) {
    ((state_ = mix_bits(next() ^ static_cast<uint64_t>(keys))), ...);
  }

  uint64_t next() { return mix_bits(state_ += kIncrement); }

  // Uniform on 0 .. count - 1.
  size_t below(size_t count) { return static_cast<size_t>((__uint128_t{next()} * count) >> 64); }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  // Two independent standard normal values (Box and Muller).
  std::pair<float, float> normal_pair() {
    const float radius = std::sqrt(-2 * std::log(static_cast<float>(1 - uniform())));
    const auto angle = static_cast<float>(2 * std::numbers::pi * uniform());
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left) std::ranges::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr uint64_t kIncrement = 0x9E3779B97F4A7C15;
  uint64_t state_;
};

}  // namespace coppice
