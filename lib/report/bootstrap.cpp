#include "report/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.h"

namespace coppice::report {
namespace {

constexpr size_t kReplicates = Bootstrap::kReplicates;

// [items, replicates]
std::vector<uint8_t> draw_with_replacement(size_t items, Rng rng) {
  std::vector<uint8_t> draws(items * kReplicates, items == 1 ? 1 : 0);
  for (size_t replicate = 0; items > 1 && replicate < kReplicates; ++replicate) {
    for (size_t i = 0; i < items; ++i) ++draws[rng.below(items) * kReplicates + replicate];
  }
  return draws;
}

// To the digits that single precision leaves, so that a share of 1 is not written as 1.00000001.
double add_rounded(double value, double deviation) {
  const double size = std::max({std::abs(value), std::abs(deviation), 1e-15});
  const double scale = std::pow(10, 5 - std::floor(std::log10(size)));
  return std::round((value + deviation) * scale) / scale + 0.0;  // adding zero removes a negative zero's sign
}

struct Total {
  double sum = 0;
  double weight = 0;
};

}  // namespace

std::optional<Estimate::Interval> Estimate::interval() const {
  std::vector<float> sorted = deviations;
  std::erase_if(sorted, [](float deviation) { return std::isnan(deviation); });
  if (!value || sorted.empty()) return std::nullopt;
  const size_t tail = sorted.size() / 40;
  const auto ranked = [&](size_t rank) {
    std::ranges::nth_element(sorted, sorted.begin() + static_cast<ptrdiff_t>(rank));
    return add_rounded(*value, sorted[rank]);
  };
  return Interval{std::min(*value, ranked(tail)), std::max(*value, ranked(sorted.size() - 1 - tail))};
}

Estimate Estimate::minus(const Estimate& other) const {
  if (!value || !other.value) return {};
  Estimate difference{*value - *other.value, deviations};
  difference.deviations.resize(std::max(deviations.size(), other.deviations.size()));
  for (size_t i = 0; i < other.deviations.size(); ++i) difference.deviations[i] -= other.deviations[i];
  return difference;
}

Bootstrap::Bootstrap(size_t instances, uint64_t random_seed)
    : pools_(std::min(instances, kMostPools)),
      random_seed_(random_seed),
      draws_(draw_with_replacement(pools_, Rng(random_seed))) {}

Estimate Bootstrap::mean(std::span<const Observation> observations) const {
  if (observations.empty()) return {};
  Total all;
  bool varies = false;
  for (const auto& [instance, seed, value, weight] : observations) {
    all = {all.sum + weight * value, all.weight + weight};
    varies = varies || instance != observations[0].instance || seed != observations[0].seed;
  }
  Estimate estimate{all.sum / all.weight, {}};
  if (!varies) return estimate;

  // Centred on the mean, so that single precision is enough.
  std::map<uint64_t, std::vector<Total>> cells;  // by seed and pool
  for (const auto& [instance, seed, value, weight] : observations) {
    Total& cell = cells.try_emplace(seed, pools_).first->second[instance % pools_];
    cell = {cell.sum + weight * (value - *estimate.value), cell.weight + weight};
  }
  uint64_t key = random_seed_;
  for (const auto& entry : cells) key = Rng(key, entry.first).next();
  const std::vector<uint8_t> seed_draws = draw_with_replacement(cells.size(), Rng(key));

  std::vector<float> sums(kReplicates);
  std::vector<float> weights(kReplicates);
  const uint8_t* of_seed = seed_draws.data();
  for (const auto& [seed, row] : cells) {
    for (size_t pool = 0; pool < pools_; ++pool) {
      if (row[pool].weight == 0) continue;
      const uint8_t* of_pool = &draws_[pool * kReplicates];
      const auto sum = static_cast<float>(row[pool].sum);
      const auto weight = static_cast<float>(row[pool].weight);
      for (size_t i = 0; i < kReplicates; ++i) {
        const auto times = static_cast<float>(of_seed[i] * of_pool[i]);
        sums[i] += times * sum;
        weights[i] += times * weight;
      }
    }
    of_seed += kReplicates;
  }
  for (size_t i = 0; i < kReplicates; ++i) sums[i] /= weights[i];
  estimate.deviations = std::move(sums);
  return estimate;
}

}  // namespace coppice::report
