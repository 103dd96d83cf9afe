#include "nn/accelerator.h"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <mutex>

namespace coppice::nn {
namespace {

class GatheringEvaluator : public Evaluator {
 public:
  explicit GatheringEvaluator(std::unique_ptr<Evaluator> evaluator) : evaluator_(std::move(evaluator)) {}

  void evaluate(const BoardBatch& batch, std::vector<float>& corrections) const override {
    std::unique_lock lock(mutex_);
    // Attention pads every board to the largest, so a much larger or smaller one starts another batch.
    const auto board_size = [](const BoardBatch& some) {
      return std::bit_width(some.rows() / some.states());
    };
    if (!waiting_ || (batch.input.kind == HeuristicKind::kCoat &&
                      std::abs(board_size(batch) - board_size(waiting_->batch)) > 1))
      waiting_ = std::make_shared<Round>(Round{BoardBatch(batch.input)});
    const std::shared_ptr<Round> round = waiting_;
    const size_t first = round->batch.states();
    round->batch.append(batch);
    if (round->batch.rows() >= full_rows()) waiting_.reset();

    changed_.wait(lock, [&] { return round->done || !busy_; });
    if (!round->done) run(*round, lock);
    if (round->error) std::rethrow_exception(round->error);
    const auto own = std::span(round->corrections).subspan(first, batch.states());
    corrections.append_range(own);
  }

  size_t full_rows() const override { return evaluator_->full_rows(); }

 private:
  struct Round {
    BoardBatch batch;
    std::vector<float> corrections;
    std::exception_ptr error{};
    bool done = false;
  };

  // By whichever of its threads wakes first.
  void run(Round& round, std::unique_lock<std::mutex>& lock) const {
    if (waiting_.get() == &round) waiting_.reset();
    busy_ = true;
    lock.unlock();
    try {
      evaluator_->evaluate(round.batch, round.corrections);
    } catch (...) {
      round.error = std::current_exception();
    }
    lock.lock();
    round.done = true;
    busy_ = false;
    changed_.notify_all();
  }

  std::unique_ptr<Evaluator> evaluator_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  mutable std::shared_ptr<Round> waiting_;  // that batches may still join
  mutable bool busy_ = false;
};

bool is_wide(const Weights& weights) { return weights.values.size() >= size_t{1} << 17; }

}  // namespace

std::unique_ptr<Accelerator> load_accelerator(const std::string& device) {
  void* module = dlopen("libcoppice_torch.so", RTLD_NOW);  // by the program's run path
  void* entry = module == nullptr ? nullptr : dlsym(module, "coppice_new_accelerator");
  if (entry == nullptr) throw DataError("cannot load LibTorch: {}; --device cpu needs none", dlerror());
  return std::unique_ptr<Accelerator>(reinterpret_cast<decltype(&coppice_new_accelerator)>(entry)(device));
}

std::unique_ptr<Accelerator> accelerator_for(const std::string& device, bool is_large) {
  return (device == "auto" ? is_large : device != "cpu") ? load_accelerator(device) : nullptr;
}

std::unique_ptr<Evaluator> gathering(std::unique_ptr<Evaluator> evaluator) {
  return std::make_unique<GatheringEvaluator>(std::move(evaluator));
}

bool has_wide_layers(const Model& model) { return std::ranges::any_of(model.weights, is_wide); }

Offload wide_layers_on(const Accelerator& accelerator) {
  return [&accelerator](const Weights& weights, const Weights& bias) {
    return is_wide(weights) ? accelerator.layer(weights, bias) : nullptr;
  };
}

}  // namespace coppice::nn
