#include "report/check.h"

#include <cmath>
#include <numeric>

#include "core/errors.h"
#include "domains/domain.h"

namespace coppice::report {
namespace {

bool close(double a, double b) { return std::abs(a - b) <= 1e-5 * (1 + std::abs(b)); }

void check_trace(const pb::Solution& solution) {
  double cost = kForever;
  double lower_bound = 0;
  double seconds = 0;
  uint64_t expansions = 0;
  for (const auto& point : solution.trace()) {
    if (point.seconds() < std::exchange(seconds, point.seconds()) ||
        point.expansions() < std::exchange(expansions, point.expansions()))
      throw DataError("the trace goes back in time or in expansions");
    const double next_cost = point.has_cost() ? point.cost() : kForever;
    if (!(next_cost <= cost && point.lower_bound() >= lower_bound &&
          std::isfinite(point.lower_bound() + point.seconds()))) {
      throw DataError("the trace's cost rises or its lower bound falls");
    }
    cost = next_cost;
    lower_bound = point.lower_bound();
  }
  if (cost != (solution.has_cost() ? solution.cost() : kForever) ||
      (solution.has_lower_bound() && lower_bound > solution.lower_bound())) {
    throw DataError("the trace does not end at the solution's cost and lower bound");
  }
}

}  // namespace

void check_solution(const pb::Solution& solution) {
  const auto status = solution.status();
  const bool has_plan = status == pb::Solution::solved || status == pb::Solution::optimal;
  if (!pb::Solution::Status_IsValid(status) || solution.has_cost() != has_plan ||
      (!has_plan && !solution.plan().empty()) ||
      solution.has_lower_bound() == (status == pb::Solution::unsolvable)) {
    throw DataError("the status '{}' does not fit the plan, cost and lower bound",
                    pb::Solution::Status_Name(status));
  }
  const planning::Replay replay =
      find_domain(solution.instance().domain()).replay(solution.instance().text(), solution.plan());
  if (has_plan) {
    if (!replay.solved) throw DataError("the plan does not reach the goal");
    if (replay.cost != solution.cost())
      throw DataError("the plan costs {}, not the {} claimed", replay.cost, solution.cost());
    if (status == pb::Solution::optimal ? solution.lower_bound() != solution.cost()
                                        : !(solution.lower_bound() <= solution.cost())) {
      throw DataError("the lower bound {} does not fit the status and the cost {}", solution.lower_bound(),
                      solution.cost());
    }
  }
  check_trace(solution);
}

double check_episode(const pb::Episode& episode) {
  const planning::Replay replay =
      find_domain(episode.instance().domain()).replay(episode.instance().text(), episode.plan());
  if (replay.steps > replay.max_steps)
    throw DataError("the plan has {} steps, and the limit is {}", replay.steps, replay.max_steps);
  if (!close(episode.return_(), replay.total_reward)) {
    throw DataError("the plan returns {:.6g}, not the {:.6g} claimed", replay.total_reward,
                    episode.return_());
  }
  if (episode.solved() != replay.solved || episode.terminal() != replay.terminal) {
    throw DataError("the plan does not end as the episode claims");
  }
  if (episode.actions_size() != replay.steps || episode.rewards_size() != replay.steps ||
      !close(std::ranges::fold_left(episode.rewards(), 0.0, std::plus()), replay.total_reward)) {
    throw DataError("the episode's steps are not those of its plan");
  }
  return replay.cost;
}

void check_optimum(Result& result) {
  if (!result.optimum) return;
  const double optimum = *result.optimum;
  // A real optimum is written to some number of digits, and may have been added up in another order.
  const auto rounds_to = [&](double value) {
    return value != std::floor(value) && std::abs(value - optimum) <= 1e-5 * optimum;
  };
  if (rounds_to(result.cost)) {
    result.optimum = result.cost;
  } else if (result.cost < optimum) {
    throw DataError("the cost {} is below the given optimum {}", result.cost, optimum);
  } else if (result.lower_bound == kForever) {
    throw DataError("it is called unsolvable, and the given optimum is {}", optimum);
  } else if (result.lower_bound > optimum && !rounds_to(result.lower_bound)) {
    throw DataError("the lower bound {} is above the given optimum {}", result.lower_bound, optimum);
  }
}

}  // namespace coppice::report
