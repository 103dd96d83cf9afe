// What a search has found and proven so far, its trace, and its limits.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "search/settings.h"

namespace coppice::search {

template <class C>
class Ledger {
 public:
  static constexpr C kNoPlan = kInfiniteAs<C>;

  // The clock has been running since work on this instance began.
  Ledger(const Settings& settings, const Stopwatch& clock, double costs_per_unit)
      : limits_(settings.limits), gap_(settings.gap), clock_(clock), costs_per_unit_(costs_per_unit) {}

  C incumbent() const { return incumbent_; }
  bool has_plan() const { return incumbent_ < kNoPlan; }
  uint64_t expansions() const { return result_.expansions; }
  double in_units(C value) const { return static_cast<double>(value) / costs_per_unit_; }

  void count(uint64_t expansions, uint64_t generated) {
    result_.expansions += expansions;
    result_.generated += generated;
  }

  void improve_incumbent(C cost) {
    incumbent_ = cost;
    record();
  }

  // This and the next two give true if the search is to stop, and note why.
  bool stop(StoppedBy reason) {
    result_.stopped_by = reason;
    return true;
  }

  // Given the least g + bound of any node that is open, or the incumbent if that is less.
  bool raise_lower_bound(C least) {
    if (least > lower_bound_) {
      lower_bound_ = least;
      if (least < kNoPlan && (!kFine || result_.expansions >= next_point_)) record();
    }
    if (lower_bound_ >= incumbent_) return stop(StoppedBy::kProof);
    if (gap_ > 0 && has_plan() &&
        static_cast<double>(incumbent_ - lower_bound_) <= gap_ * static_cast<double>(incumbent_))
      return stop(StoppedBy::kGap);
    return false;
  }

  // Call it before each piece of work. bytes() gives the memory held.
  template <class Bytes>
  bool reached_limit(const Bytes& bytes) {
    if (result_.expansions >= limits_.expansions) return stop(StoppedBy::kExpansions);
    return --calls_to_check_ <= 0 && check(bytes());
  }

  // The same at once, from within a piece of work.
  bool is_out_of_time_or_memory(size_t bytes) {
    constexpr double kSecondsToFreeAByte = 2e-11;
    throw_if_stopped();
    if (clock_.seconds() + static_cast<double>(bytes) * kSecondsToFreeAByte >= limits_.seconds)
      return stop(StoppedBy::kTime);
    return bytes >= limits_.bytes && stop(StoppedBy::kMemory);
  }

  // The plan is filled in by the caller.
  Result finish() {
    const bool proven = result_.stopped_by == StoppedBy::kProof;
    result_.cost = cost();
    result_.status = has_plan() ? (proven ? Status::kOptimal : Status::kSolved)
                                : (proven ? Status::kUnsolvable : Status::kUnsolved);
    if (lower_bound_ < kNoPlan) {
      result_.lower_bound = in_units(lower_bound_);
      if (result_.trace.back().lower_bound < *result_.lower_bound) record();
    }
    return std::move(result_);
  }

 private:
  // Fine costs raise the bound at almost every expansion, so such points are kept 5% of the expansions apart.
  static constexpr bool kFine = sizeof(C) > sizeof(Cost);

  std::optional<double> cost() const {
    return has_plan() ? std::optional(in_units(incumbent_)) : std::nullopt;
  }

  [[gnu::noinline]] void record() {
    auto& trace = result_.trace;
    if (!trace.empty() && trace.back().expansions == result_.expansions && trace.back().cost == cost())
      trace.pop_back();
    trace.push_back({result_.expansions, clock_.seconds(), cost(), in_units(std::max<C>(lower_bound_, 0))});
    next_point_ = result_.expansions + result_.expansions / 20;
  }

  // About every tenth of a millisecond, however long the pieces of work are.
  [[gnu::noinline]] bool check(size_t bytes) {
    constexpr double kSecondsBetweenChecks = 1e-4;
    const double seconds = clock_.seconds();
    const bool is_early = seconds - std::exchange(last_check_, seconds) < kSecondsBetweenChecks;
    calls_to_check_ = calls_per_check_ =
        is_early ? std::min(2 * calls_per_check_, 1024) : std::max(calls_per_check_ / 4, 1);
    return is_out_of_time_or_memory(bytes);
  }

  Limits limits_;
  double gap_;
  const Stopwatch& clock_;
  double costs_per_unit_;
  C incumbent_ = kNoPlan;
  C lower_bound_ = -1;
  uint64_t next_point_ = 0;
  int calls_to_check_ = 0;
  int calls_per_check_ = 1;
  double last_check_ = 0;
  Result result_;
};

}  // namespace coppice::search
