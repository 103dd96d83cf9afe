// What a plot can show of a result.
#pragma once

#include <algorithm>
#include <array>

#include "report/measures.h"

namespace coppice::report {

struct Quantity {
  std::string_view name;
  Measure measure;
  std::string_view label;
  bool of_solutions;
  bool of_episodes;
};

inline constexpr std::array<Quantity, 8> kQuantities{
    {{"return", Measure::kReturn, "Return", false, true},
     {"steps", Measure::kSteps, "Steps", false, true},
     {"transitions", Measure::kEffort, "Transitions", false, true},
     {"expansions", Measure::kEffort, "Expansions", true, false},
     {"cost", Measure::kCost, "Cost", true, false},
     {"primal_integral", Measure::kPrimalIntegral, "Primal integral", true, false},
     {"seconds", Measure::kSeconds, "Time (s)", true, true},
     {"coverage", Measure::kCoverage, "Share solved", true, true}}};

inline const Quantity& quantity(std::string_view name) {
  return *std::ranges::find(kQuantities, name, &Quantity::name);
}
inline bool suits(const Quantity& what, const Run& run) {
  return run.of_episodes ? what.of_episodes : what.of_solutions;
}

}  // namespace coppice::report
