#include "domains/tsp/one_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coppice::tsp {
namespace {

// Far beyond any useful penalty, and far below what could overflow a sum.
constexpr Length kLargestPenalty = Length{1} << 44;
// Puts required edges before all others, and forbidden ones after.
constexpr Length kRuleWeight = Length{1} << 50;

}  // namespace

OneTree::OneTree(const Distances& distances)
    : penalties(distances.cities()),
      distances_(distances),
      cities_(distances.cities()),
      rules_(cities_ * cities_ + Distances::kPadding),
      degrees_(cities_),
      others_(cities_ - 1) {}

bool OneTree::is_tour() const {
  return std::ranges::all_of(degrees_, [](int degree) { return degree == 2; });
}

Length OneTree::fine_bound() {
  const auto weight = [&](size_t a, size_t b) {
    return distances_(a, b) * kFine + penalties[a] + penalties[b] + rules_[a * cities_ + b] * kRuleWeight;
  };
  span_all_but_first({distances_, kFine, penalties, rules_.data(), kRuleWeight}, scratch_, edges_);
  std::ranges::iota(others_, 1);
  std::partial_sort(others_.begin(), others_.begin() + 2, others_.end(),
                    [&](City a, City b) { return weight(0, a) < weight(0, b); });
  edges_.insert(edges_.end(), {{0, others_[0]}, {0, others_[1]}});

  std::ranges::fill(degrees_, 0);
  Length total = -2 * std::reduce(penalties.begin(), penalties.end());
  for (const auto& [a, b] : edges_) {
    if (rule({a, b}) == kForbidden) return kNoTour;
    total += distances_(a, b) * kFine + penalties[a] + penalties[b];
    ++degrees_[a];
    ++degrees_[b];
  }
  return total;
}

Length OneTree::build() { return round_up(fine_bound()); }

Length OneTree::ascend(Length enough, const Ascent& ascent, const std::function<bool()>& must_stop) {
  Length best = -kNoTour;
  std::vector<Length> best_penalties;
  std::vector<double> direction(cities_);
  double rate = ascent.rate;
  for (int step = 0, idle = 0; step < ascent.most_steps && rate > 1e-3; ++step) {
    const Length bound = fine_bound();
    if (round_up(bound) >= enough || is_tour()) return round_up(bound);
    if (bound > best) {
      best = bound;
      best_penalties = penalties;
      idle = 0;
    } else if (++idle % ascent.patience == 0) {
      rate /= 2;
    }
    if (must_stop()) break;
    // Keeping some of the last direction damps the zigzag.
    double square = 0;
    for (size_t city = 1; city < cities_; ++city) {
      direction[city] = 0.7 * (degrees_[city] - 2) + 0.3 * direction[city];
      square += direction[city] * direction[city];
    }
    const double size = rate * static_cast<double>(enough * kFine - bound) / std::max(square, 1.0);
    for (size_t city = 1; city < cities_; ++city)
      penalties[city] = std::clamp<Length>(penalties[city] + std::llround(size * direction[city]),
                                           -kLargestPenalty, kLargestPenalty);
  }
  penalties = std::move(best_penalties);
  return build();
}

}  // namespace coppice::tsp
