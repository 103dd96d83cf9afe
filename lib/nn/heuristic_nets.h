// The heuristic networks that run once for each state, and the choice among all. For either back end.
#pragma once

#include <variant>

#include "nn/bound_net.h"
#include "nn/incremental_net.h"

namespace coppice::nn {

// cnn and coat. The dense layer reads the mean of the cells, and for each kind of piece the sum over the
// cells that hold one. A mean alone fades on a large board, and cannot grow with the number of pieces.
template <class Ops, template <class> class Trunk>
class PooledNet {
 public:
  using Tensor = Ops::Tensor;

  PooledNet(const Model& model, Ops::Parameters& parameters)
      : sums_(model.size("piece_kinds") * model.width("channels")),
        trunk_(model, parameters),
        dense_(parameters.linear("dense", model.width("channels") + sums_ + kContextSize,
                                 model.width("embedding"), 0.5)),
        output_(parameters.linear("output", model.width("embedding"), 1, 0.03)) {}

  Tensor outputs(Ops& ops, const BoardBatch& batch) const {
    const auto boards = ops.boards(batch);
    const Tensor x = trunk_.cells(ops, boards);
    const Tensor pooled =
        ops.join(ops.mean_within(x, boards), ops.reshape(ops.sum_bags(x, batch.pieces), sums_));
    return ops.apply(output_,
                     ops.apply_relu(dense_, ops.join(pooled, ops.view(batch.context, kContextSize))));
  }

 private:
  int sums_;
  Trunk<Ops> trunk_;
  Ops::Linear dense_;
  Ops::Linear output_;
};

// DeepCubeA's network (Agostinelli et al., 2019) without its batch normalisation: two dense layers, and
// residual blocks of two more.
template <class Ops>
class MlpNet {
 public:
  using Tensor = Ops::Tensor;

  MlpNet(const Model& model, Ops::Parameters& parameters) {
    const int width = model.width("channels");
    first_ = parameters.linear("first", BoardInput(model).columns() + kContextSize, model.width("embedding"));
    second_ = parameters.linear("second", model.width("embedding"), width);
    blocks_ = residual_blocks<Ops>(model, parameters, 1, 1);
    output_ = parameters.linear("output", width, 1, 0.03);
  }

  Tensor outputs(Ops& ops, const BoardBatch& batch) const {
    const Tensor input = ops.join(ops.boards(batch).planes, ops.view(batch.context, kContextSize));
    Tensor x = ops.apply_relu(second_, ops.apply_relu(first_, input));
    for (const auto& [first, second] : blocks_)
      x = ops.relu(ops.add(x, ops.apply(second, ops.apply_relu(first, x))));
    return ops.apply(output_, x);
  }

 private:
  Ops::Linear first_;
  Ops::Linear second_;
  ResidualBlocks<Ops> blocks_;
  Ops::Linear output_;
};

template <class Ops>
class HeuristicNet {
 public:
  HeuristicNet(const Model& model, Ops::Parameters& parameters)
      : input(model),
        cost_scale(static_cast<float>(model.number("cost_scale"))),
        net_(make(model, parameters)) {}

  // [states, 1]: corrections to the states' bases, in units of cost_scale. Search takes a negative one as
  // zero. Training does not, since a network whose outputs had all been pushed below such a floor would have
  // no gradient to come back by. A bound's network gives its own numbers instead.
  Ops::Tensor outputs(Ops& ops, const BoardBatch& batch) const {
    return std::visit([&](const auto& net) { return net.outputs(ops, batch); }, net_);
  }

  const IncrementalNet<Ops>& incremental() const { return std::get<0>(net_); }

  BoardInput input;
  float cost_scale;

 private:
  using Cnn = PooledNet<Ops, ResidualTrunk>;
  using Coat = PooledNet<Ops, AttentionTrunk>;
  using Any = std::variant<IncrementalNet<Ops>, Cnn, Coat, MlpNet<Ops>, BoundNet<Ops>>;

  Any make(const Model& model, Ops::Parameters& parameters) const {
    if (input.kind == HeuristicKind::kCnn) return Cnn(model, parameters);
    if (input.kind == HeuristicKind::kCoat) return Coat(model, parameters);
    if (input.kind == HeuristicKind::kMlp) return MlpNet<Ops>(model, parameters);
    if (input.kind == HeuristicKind::kAdmissible) return BoundNet<Ops>(model, parameters);
    return IncrementalNet<Ops>(model, parameters);
  }

  Any net_;
};

}  // namespace coppice::nn
