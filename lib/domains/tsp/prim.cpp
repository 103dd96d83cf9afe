#include "domains/tsp/prim.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "domains/tsp/prim.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::tsp::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, Distances::kPadding> kTag;
constexpr hn::Rebind<int32_t, decltype(kTag)> kInts;
constexpr hn::Rebind<int8_t, decltype(kTag)> kBytes;
constexpr double kNever = std::numeric_limits<double>::infinity();

// A value for each city. One in the tree has an infinite penalty and weight, so that whole rows can be read.
struct Outside {
  double* penalties;
  double* weights;  // of its cheapest edge into the tree
  double* joins;    // the other end of that
};

// Takes in the edges of the newest city, and gives the one that is now nearest.
HWY_INLINE City relax(const EdgeWeights& given, City newest, const Outside& outside) {
  const size_t cities = given.penalties.size();
  const auto* distances = reinterpret_cast<const int32_t*>(given.distances.row(newest));
  const int8_t* rules = given.rules + newest * cities;
  const auto scale = hn::Set(kTag, static_cast<double>(given.scale));
  const auto rule_weight = hn::Set(kTag, static_cast<double>(given.rule_weight));
  const auto own_penalty = hn::Set(kTag, static_cast<double>(given.penalties[newest]));
  auto least = hn::Set(kTag, kNever);
  auto nearest = least;
  auto places = hn::Iota(kTag, 0);
  for (size_t i = 0; i < cities; i += hn::Lanes(kTag)) {
    // Only signed numbers convert. Flipping the top bit takes the same from every edge.
    const auto distance = hn::PromoteTo(kTag, hn::Xor(hn::LoadU(kInts, distances + i), hn::SignBit(kInts)));
    const auto rule = hn::PromoteTo(kTag, hn::PromoteTo(kInts, hn::LoadU(kBytes, rules + i)));
    const auto penalties = hn::Add(own_penalty, hn::LoadU(kTag, outside.penalties + i));
    const auto through = hn::MulAdd(distance, scale, hn::MulAdd(rule, rule_weight, penalties));
    const auto before = hn::LoadU(kTag, outside.weights + i);
    const auto weight = hn::Min(through, before);
    hn::StoreU(weight, kTag, outside.weights + i);
    hn::StoreU(
        hn::IfThenElse(hn::Lt(through, before), hn::Set(kTag, newest), hn::LoadU(kTag, outside.joins + i)),
        kTag, outside.joins + i);
    nearest = hn::IfThenElse(hn::Lt(weight, least), places, nearest);
    least = hn::Min(weight, least);
    places = hn::Add(places, hn::Set(kTag, static_cast<double>(hn::Lanes(kTag))));
  }
  nearest = hn::IfThenElse(hn::Eq(least, hn::MinOfLanes(kTag, least)), nearest, hn::Set(kTag, kNever));
  return static_cast<City>(hn::GetLane(hn::MinOfLanes(kTag, nearest)));
}

void grow_tree(const EdgeWeights& given, std::vector<double>& scratch, std::vector<Edge>& edges) {
  const size_t cities = given.penalties.size();
  const size_t stride = (cities / Distances::kPadding + 1) * Distances::kPadding;
  scratch.assign(3 * stride, kNever);
  const Outside outside{scratch.data(), &scratch[stride], &scratch[2 * stride]};
  std::ranges::copy(given.penalties.subspan(2), outside.penalties + 2);
  edges.clear();
  for (City newest = 1; edges.size() + 2 < cities;) {
    newest = relax(given, newest, outside);
    edges.push_back({newest, static_cast<City>(outside.joins[newest])});
    outside.penalties[newest] = outside.weights[newest] = kNever;
  }
}

}  // namespace
}  // namespace coppice::tsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::tsp {

HWY_EXPORT(grow_tree);

void span_all_but_first(const EdgeWeights& weights, std::vector<double>& scratch, std::vector<Edge>& edges) {
  HWY_DYNAMIC_DISPATCH(grow_tree)(weights, scratch, edges);
}

}  // namespace coppice::tsp
#endif
