#include "domains/sokoban/matching.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/stop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "domains/sokoban/matching.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::sokoban::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// kStride is the board's goal stride, or 0 for any: the usual single vector then needs no inner loop.
template <size_t kStride>
void evaluate_with_stride(const Board& board, std::span<const Box> boxes, int32_t cost,
                          std::span<Matching::Push> pushes, int32_t* workspace) {
  const hn::CappedTag<int32_t, Board::kGoalLanes> d;
  const size_t lanes = hn::Lanes(d);
  const size_t stride = kStride != 0 ? kStride : board.goal_stride;
  const size_t count = boxes.size();
  const int32_t* distances = board.pushes.data();
  // By goal: where its box's distances start, and what that box pays now. Spare lanes stay zero.
  int32_t* row_of = workspace;
  int32_t* paid = row_of + stride;
  int32_t* detours = paid + stride;  // [t, g] = detour(g, t)
  for (const Box& box : boxes) {
    row_of[box.goal] = static_cast<int32_t>(box.cell * stride);
    paid[box.goal] = distances[box.cell * stride + box.goal];
  }
  for (size_t g = 0; g < stride; g += lanes) {
    const auto rows = hn::LoadU(d, row_of + g);
    const auto own = hn::LoadU(d, paid + g);
    for (size_t t = 0; t < count; ++t) {
      hn::StoreU(hn::Sub(hn::GatherIndex(d, distances + t, rows), own), d, detours + t * stride + g);
    }
  }
  // Floyd and Warshall. The assignment is the cheapest, so no cycle is negative.
  for (size_t via = 0; via < count; ++via) {
    for (size_t t = 0; t < count; ++t) {
      int32_t* row = detours + t * stride;
      const auto onward = hn::Set(d, row[via]);
      for (size_t g = 0; g < stride; g += lanes) {
        const auto through = hn::Add(hn::LoadU(d, detours + via * stride + g), onward);
        hn::StoreU(hn::Min(hn::LoadU(d, row + g), through), d, row + g);
      }
    }
  }
  for (Matching::Push& push : pushes) {
    const size_t t = boxes[push.box].goal;
    auto least = hn::Set(d, Board::kFar);
    for (size_t g = 0; g < stride; g += lanes) {
      const auto direct = hn::LoadU(d, distances + push.to * stride + g);
      least = hn::Min(least, hn::Add(direct, hn::LoadU(d, detours + t * stride + g)));
    }
    push.matching = cost - paid[t] + hn::GetLane(hn::MinOfLanes(d, least));
  }
}

void evaluate_pushes(const Board& board, std::span<const Box> boxes, int32_t cost,
                     std::span<Matching::Push> pushes, int32_t* workspace) {
  if (board.goal_stride == Board::kGoalLanes) {
    evaluate_with_stride<Board::kGoalLanes>(board, boxes, cost, pushes, workspace);
  } else {
    evaluate_with_stride<0>(board, boxes, cost, pushes, workspace);
  }
}

}  // namespace
}  // namespace coppice::sokoban::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::sokoban {

HWY_EXPORT(evaluate_pushes);

Matching::Matching(const Board& board)
    : board_(board),
      workspace_((board.goals.size() + 2) * board.goal_stride),
      detour_(board.goals.size()),
      displaces_(board.goals.size()) {}

// The Hungarian method: each box in turn takes the cheapest chain to a free goal, by Dijkstra on reduced
// costs.
std::vector<Box> Matching::assign(std::span<const Cell> cells) {
  constexpr int kNobody = -1;
  struct Goal {
    int64_t price = 0;
    int box = kNobody;
    int64_t distance = 0;
    int from = kNobody;  // the box that would take it
    bool settled = false;
  };
  std::vector<Goal> goals(cells.size());
  std::vector<Box> boxes;
  boxes.reserve(cells.size());
  const auto reduced = [&](int box, size_t goal) {
    return board_.pushes_from(cells[box])[goal] + goals[goal].price;
  };
  for (int added = 0; added < std::ssize(cells); ++added) {
    if (added % 64 == 63) throw_if_stopped();
    boxes.push_back({cells[added], 0});
    for (size_t g = 0; g < goals.size(); ++g)
      goals[g] = {goals[g].price, goals[g].box, reduced(added, g), added};
    // Of equals, a free goal ends the search soonest.
    const auto order = [](const Goal& goal) {
      return std::tuple(goal.settled, goal.distance, goal.box != kNobody);
    };
    size_t nearest = 0;
    while (goals[nearest = std::ranges::min_element(goals, {}, order) - goals.begin()].box != kNobody) {
      goals[nearest].settled = true;
      const int box = goals[nearest].box;
      const int64_t before = goals[nearest].distance - reduced(box, nearest);
      for (size_t g = 0; g < goals.size(); ++g) {
        if (before + reduced(box, g) < goals[g].distance)
          goals[g] = {goals[g].price, goals[g].box, before + reduced(box, g), box};
      }
    }
    for (Goal& goal : goals) goal.price += goal.settled ? goals[nearest].distance - goal.distance : 0;
    for (int box = kNobody; box != added;) {
      goals[nearest].box = box = goals[nearest].from;
      nearest = std::exchange(boxes[box].goal, static_cast<uint16_t>(nearest));
    }
  }
  return boxes;
}

void Matching::repair(std::span<Box> boxes, size_t moved) {
  const auto extra = [&](size_t box, size_t other) -> int64_t {
    const int32_t* pushes = board_.pushes_from(boxes[box].cell);
    return pushes[boxes[other].goal] - pushes[boxes[box].goal];
  };
  // Bellman and Ford: each box's cheapest chain that ends by taking the moved box's goal.
  for (size_t box = 0; box < boxes.size(); ++box) {
    detour_[box] = extra(box, moved);
    displaces_[box] = moved;
  }
  for (bool improved = true; improved;) {
    improved = false;
    for (size_t box = 0; box < boxes.size(); ++box) {
      if (box == moved) continue;
      for (size_t other = 0; other < boxes.size(); ++other) {
        const int64_t through = extra(box, other) + detour_[other];
        if (through >= detour_[box]) continue;
        detour_[box] = through;
        displaces_[box] = other;
        improved = true;
      }
    }
  }
  size_t first = moved;
  for (size_t other = 0; other < boxes.size(); ++other) {
    if (extra(moved, other) + detour_[other] < extra(moved, first) + detour_[first]) first = other;
  }
  for (size_t box = moved, other = first; other != moved; box = other, other = displaces_[other]) {
    std::swap(boxes[box].goal, boxes[other].goal);
  }
}

int32_t Matching::cost(std::span<const Box> boxes) const {
  int64_t total = 0;
  for (const Box& box : boxes) total += board_.pushes_from(box.cell)[box.goal];
  return static_cast<int32_t>(std::min<int64_t>(total, Board::kFar));
}

void Matching::evaluate(std::span<const Box> boxes, int32_t cost, std::span<Push> pushes) {
  HWY_DYNAMIC_DISPATCH(evaluate_pushes)(board_, boxes, cost, pushes, workspace_.data());
}

}  // namespace coppice::sokoban
#endif
