#include "nn/guides.h"

#include <algorithm>

#include "core/stop.h"
#include "nn/cpu_ops.h"
#include "nn/heuristic_nets.h"
#include "nn/kernels.h"

namespace coppice::nn {
namespace {

using VectorNet = HeuristicNet<CpuOps>;

// For whole networks, whose working memory is slow to clear for each instance.
CpuOps& scratch() {
  thread_local CpuOps ops;
  return ops;
}

// What one large board took is not kept from the searches that follow.
void free_large_scratch() {
  constexpr size_t kMostKept = 16 << 20;
  if (scratch().bytes() > kMostKept) scratch() = {};
}

// A guide that runs a network over its board, within the search's limits.
class BoardGuide : public Guide {
 public:
  BoardGuide(const BoardInput& input, const BoardFeatures& features) : board_(input) {
    board_.set_board(features, 0);
  }
  ~BoardGuide() override { free_large_scratch(); }

 protected:
  void check_with(size_t bytes) const {
    // The batch holds the board twice.
    check_limits(bytes + 2 * sizeof(float) * (board_.planes.size() + board_.neighbours.size()));
  }

  void begin_pass() const {
    check_with(scratch().bytes());
    scratch().reset([this](size_t bytes) { check_with(bytes); });
  }

  BoardBatch board_;
};

// A table once, and then a few vector sums for each child.
class IncrementalGuide : public BoardGuide {
 public:
  IncrementalGuide(const VectorNet& net, const BoardFeatures& features)
      : BoardGuide(net.input, features), net_(net) {
    board_.add_state({}, 0);
  }

  // A cell of the usual network takes about as long as a Sokoban expansion.
  uint64_t set_up_cost() const override { return board_.rows(); }

  void add(const PieceBatch& batch) override {
    if (table_.empty()) make_table();
    sums_.resize(std::max(sums_.size(), (bases_.size() + batch.children.size()) * width_));
    sum_up(batch.parent, parent_.data());
    const float* __restrict parent = parent_.data();
    for (size_t child = 0; child < batch.children.size(); ++child) {
      const auto& [from, to, base] = batch.children[child];
      float* __restrict sum = &sums_[bases_.size() * width_];
      size_t pieces = batch.parent.size();
      if (batch.wholes.empty()) {
        const std::array moves{vector_of(to[0]), vector_of(from[0]), vector_of(to[1]), vector_of(from[1])};
        for (size_t i = 0; i < width_; ++i)
          sum[i] = parent[i] + (moves[0][i] - moves[1][i]) + (moves[2][i] - moves[3][i]);
      } else {
        sum_up(batch.whole(child), sum);
        pieces = batch.whole(child).size();
      }
      for (const float value : state_context(base, pieces)) context_.push_back(value);
      bases_.push_back(base);
    }
  }

  void estimate(std::span<float> costs_to_go) override {
    ops_.reset();
    const Matrix outputs = net_.incremental().tail(ops_, {sums_.data(), bases_.size(), width_},
                                                   CpuOps::view(context_, kContextSize));
    for (size_t i = 0; i < bases_.size(); ++i)
      costs_to_go[i] = bases_[i] + net_.cost_scale * std::max(outputs.data[i], 0.0F);
    context_.clear();
    bases_.clear();
  }

 private:
  void make_table() {
    begin_pass();
    const Matrix table = net_.incremental().piece_table(scratch(), board_);
    width_ = table.columns;
    const std::span values(table.data, table.rows * width_);
    check_with(scratch().bytes() + values.size_bytes());
    table_.assign(values.begin(), values.end());
    parent_.resize(width_);
    free_large_scratch();
    check_with(scratch().bytes() + values.size_bytes());
  }

  const float* vector_of(Piece piece) const { return &table_[piece * width_]; }

  void sum_up(std::span<const Piece> pieces, float* sum) const {
    kernels().sum_rows(table_.data(), width_, pieces, sum);
  }

  const VectorNet& net_;
  CpuOps ops_;
  size_t width_ = 0;
  std::vector<float> table_;  // [piece, width]
  std::vector<float> parent_;
  std::vector<float> sums_;  // [children, width]
  std::vector<float> context_;
  std::vector<float> bases_;
};

// The whole network for each child.
class StateGuide : public BoardGuide {
 public:
  StateGuide(const Evaluator& evaluator, const BoardInput& input, const BoardFeatures& features)
      : BoardGuide(input, features), evaluator_(evaluator) {}

  void add(const PieceBatch& batch) override {
    for (size_t child = 0; child < batch.children.size(); ++child) {
      const auto& [from, to, base] = batch.children[child];
      state_ = batch.parent;
      for (const int move : {0, 1}) std::ranges::replace(state_, from[move], to[move]);
      board_.add_state(batch.wholes.empty() ? state_ : batch.whole(child), base);
      bases_.push_back(base);
      if (board_.rows() >= evaluator_.full_rows()) evaluate();
    }
  }

  void estimate(std::span<float> costs_to_go) override {
    if (board_.states() > 0) evaluate();
    for (size_t i = 0; i < bases_.size(); ++i) costs_to_go[i] = bases_[i] + std::max(corrections_[i], 0.0F);
    bases_.clear();
    corrections_.clear();
  }

 private:
  void evaluate() {
    throw_if_stopped();
    begin_pass();
    evaluator_.evaluate(board_, corrections_);
    board_.clear();
  }

  const Evaluator& evaluator_;
  std::vector<Piece> state_;
  std::vector<float> bases_;
  std::vector<float> corrections_;
};

// In the scratch that its caller has reset.
class VectorEvaluator : public Evaluator {
 public:
  explicit VectorEvaluator(std::shared_ptr<const VectorNet> net) : net_(std::move(net)) {}

  void evaluate(const BoardBatch& batch, std::vector<float>& corrections) const override {
    const Matrix outputs = net_->outputs(scratch(), batch);
    for (size_t i = 0; i < outputs.rows; ++i) corrections.push_back(net_->cost_scale * outputs.data[i]);
  }

  // Few enough for a layer's inputs and outputs to stay in the cache.
  size_t full_rows() const override { return 192; }

 private:
  std::shared_ptr<const VectorNet> net_;
};

}  // namespace

bool is_large(const Model& model) {
  size_t count = 0;
  for (const Weights& weights : model.weights) count += weights.values.size();
  return count > 500'000 && !runs_once(BoardInput(model).kind);
}

GuideMaker make_guides(const Model& model, const std::string& device) {
  const BoardInput input(model);
  CpuOps::Parameters parameters(model);
  const auto net = std::make_shared<const VectorNet>(model, parameters);
  const auto accelerator = accelerator_for(device, is_large(model));
  if (runs_once(input.kind))
    return [=](const BoardFeatures& board) { return std::make_unique<IncrementalGuide>(*net, board); };
  const std::shared_ptr<const Evaluator> evaluator =
      accelerator ? gathering(accelerator->evaluator(model)) : std::make_unique<VectorEvaluator>(net);
  return [=](const BoardFeatures& board) { return std::make_unique<StateGuide>(*evaluator, input, board); };
}

BoundChooser make_bound(const Model& model) {
  CpuOps::Parameters parameters(model);
  return [net = std::make_shared<const VectorNet>(model, parameters)](const BoardFeatures& board) {
    BoardBatch batch(net->input);
    batch.set_board(board, 0);
    batch.add_state({}, 0);
    scratch().reset();
    const Matrix outputs = net->outputs(scratch(), batch);
    std::vector<float> numbers(outputs.data, outputs.data + outputs.rows);
    for (float& number : numbers) number *= net->cost_scale;
    free_large_scratch();
    return numbers;
  };
}

}  // namespace coppice::nn
