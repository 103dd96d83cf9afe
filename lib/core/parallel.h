// Threads, on oneTBB.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/stop.h"

namespace coppice {

class Threads {
 public:
  explicit Threads(int count)
      : count_(count), limit_(tbb::global_control::max_allowed_parallelism, count), arena_(count) {}

  int count() const { return count_; }

  // Calls work(0) to work(items - 1) in any order.
  template <class Work>
  void for_each(size_t items, const Work& work) {
    arena_.execute([&] { tbb::parallel_for(size_t{0}, items, work); });
  }

  // Calls write(work(item)) for each item that read() gives, until it gives none. Only work runs in
  // parallel, and writes keep the order of reads. Up to items_per_thread finished items for each thread
  // wait behind a slow one. The error thrown is the first in item order, after all earlier items are
  // written, so what is kept does not depend on timing.
  template <class Read, class Work, class Write>
  void map_in_order(Read&& read, const Work& work, Write&& write, size_t items_per_thread = 256) {
    using Item = std::invoke_result_t<Read>::value_type;
    using Output = std::invoke_result_t<Work, Item>;
    struct Outcome {
      std::optional<Output> output;
      std::exception_ptr error;
    };
    std::exception_ptr read_error;
    std::exception_ptr error;
    std::atomic<bool> failed = false;

    const auto reader = [&](tbb::flow_control& control) -> Item {
      try {
        if (std::optional<Item> item = failed ? std::nullopt : read()) return *std::move(item);
      } catch (...) {
        read_error = std::current_exception();
      }
      control.stop();
      return {};
    };
    // NOLINTNEXTLINE(performance-unnecessary-value-param): some work takes its item by value
    const auto worker = [&](Item item) -> Outcome {
      try {
        return {work(std::move(item)), nullptr};
      } catch (...) {
        failed = true;
        return {std::nullopt, std::current_exception()};
      }
    };
    const auto writer = [&](Outcome outcome) {
      if (error) return;
      try {
        if (outcome.error) std::rethrow_exception(outcome.error);
        write(*std::move(outcome.output));
      } catch (...) {
        error = std::current_exception();
        failed = true;
        request_stop("stopped by an earlier error");
      }
    };
    arena_.execute([&] {
      tbb::parallel_pipeline(items_per_thread * count_,
                             tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order, reader) &
                                 tbb::make_filter<Item, Outcome>(tbb::filter_mode::parallel, worker) &
                                 tbb::make_filter<Outcome, void>(tbb::filter_mode::serial_in_order, writer));
    });
    if (error) std::rethrow_exception(error);
    if (read_error) std::rethrow_exception(read_error);
  }

 private:
  int count_;
  tbb::global_control limit_;
  tbb::task_arena arena_;
};

}  // namespace coppice
