#include "planning/improved_policy.h"

#include "nn/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planning/improved_policy.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::planning::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, nn::kGroup>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;

HWY_INLINE Vector all(float value) { return hn::Set(kTag, value); }

// The nodes in one vector of columns, from `first` on.
HWY_INLINE void improve_lanes(const NodeColumns& nodes, size_t first, float exploration) {
  constexpr float kVisitOffset = 50;
  const size_t actions = nodes.logits.rows;
  const auto place = [&](nn::Matrix matrix, size_t row) { return matrix.row(row).data() + first; };
  const auto load = [&](size_t action, NodeColumns::Row row) {
    return hn::LoadU(kTag, place(nodes.actions, action * NodeColumns::kRowsPerAction + row));
  };
  const auto tried = [&](size_t action) { return load(action, NodeColumns::kVisits) > all(0); };

  Vector weight = all(1e-30F);
  Vector weighted_q = all(0);
  Vector visits = all(0);
  Vector most_visits = all(0);
  for (size_t action = 0; action < actions; ++action) {
    const Vector prior =
        hn::IfThenElseZero(tried(action), hn::Max(load(action, NodeColumns::kPrior), all(1e-20F)));
    weight += prior;
    weighted_q += prior * load(action, NodeColumns::kQ);
    visits += load(action, NodeColumns::kVisits);
    most_visits = hn::Max(most_visits, load(action, NodeColumns::kVisits));
  }
  const Vector share = all(1) / (all(1) + visits);
  const Vector mixed = (hn::LoadU(kTag, place(nodes.estimates, 0)) + visits * (weighted_q / weight)) * share;
  const auto completed = [&](size_t action) {
    return hn::IfThenElse(tried(action), load(action, NodeColumns::kQ), mixed);
  };

  Vector low = all(-kNoLogit);
  Vector high = all(kNoLogit);
  for (size_t action = 0; action < actions; ++action) {
    const auto legal = load(action, NodeColumns::kLogit) > all(kNoLogit);
    low = hn::IfThenElse(legal, hn::Min(low, completed(action)), low);
    high = hn::IfThenElse(legal, hn::Max(high, completed(action)), high);
  }
  const Vector sigma =
      (all(kVisitOffset) + most_visits) / (all(exploration) * hn::Max(high - low, all(1e-8F)));

  Vector largest = all(kNoLogit);
  for (size_t action = 0; action < actions; ++action) {
    const Vector logit = load(action, NodeColumns::kLogit) + sigma * (completed(action) - low);
    hn::StoreU(logit, kTag, place(nodes.logits, action));
    largest = hn::Max(largest, logit);
  }
  Vector total = all(0);
  for (size_t action = 0; action < actions; ++action) {
    const Vector power = hn::Exp(
        kTag, hn::Max(hn::LoadU(kTag, place(nodes.logits, action)) - largest, all(-nn::kLargestExponent)));
    hn::StoreU(power, kTag, place(nodes.scores, action));
    total += power;
  }
  for (size_t action = 0; action < actions; ++action) {
    float* score = place(nodes.scores, action);
    hn::StoreU(hn::LoadU(kTag, score) / total - load(action, NodeColumns::kVisits) * share, kTag, score);
  }
}

void improve_columns(const NodeColumns& nodes, float exploration) {
  for (size_t first = 0; first < nodes.logits.columns; first += hn::Lanes(kTag))
    improve_lanes(nodes, first, exploration);
}

}  // namespace
}  // namespace coppice::planning::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::planning {

HWY_EXPORT(improve_columns);

void improve_policies(const NodeColumns& nodes, float exploration) {
  HWY_DYNAMIC_DISPATCH(improve_columns)(nodes, exploration);
}

}  // namespace coppice::planning
#endif
