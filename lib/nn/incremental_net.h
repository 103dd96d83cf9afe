// The incremental heuristic network, for either back end.
//
// Convolutions run once an instance, over what never changes, and give a vector for each piece on each
// cell. A state is the sum of its pieces' vectors, which a move updates in place. A small tail turns the
// sum into a correction to an admissible estimate. No weight depends on the board's size.
//
// The recurrent network is this one with the layer of spread.h after its convolutions.
#pragma once

#include <optional>

#include "nn/spread.h"
#include "nn/trunks.h"

namespace coppice::nn {

template <class Ops>
class IncrementalNet {
 public:
  using Tensor = Ops::Tensor;

  IncrementalNet(const Model& model, Ops::Parameters& parameters)
      : embedding_(model.width("embedding")),
        trunk_(model, parameters),
        costs_(BoardInput(model).kind == HeuristicKind::kRecurrent
                   ? std::optional(parameters.linear("costs", model.width("channels"), kSpreadWidth, 0.1,
                                                     std::vector(kSpreadWidth, kLogOfAFirstCost)))
                   : std::nullopt),
        pieces_(parameters.linear("pieces", model.width("channels") + (costs_ ? kSpreadWidth : 0),
                                  model.size("piece_kinds") * embedding_, 0.3)),
        context_(parameters.linear("context", kContextSize, embedding_, 0.3)),
        hidden_(parameters.linear("hidden", embedding_, model.width("tail"))),
        output_(parameters.linear("output", model.width("tail"), 1, 0.03)) {}

  // [cells * kinds, embedding]: one row for each Piece.
  Tensor piece_table(Ops& ops, const BoardBatch& batch) const {
    Tensor x = trunk_.cells(ops, ops.boards(batch));
    if (costs_) x = ops.join(x, ops.spread(ops.exp(ops.apply(*costs_, x)), batch));
    return ops.reshape(ops.apply(pieces_, x), embedding_);
  }

  // [states, embedding] and [states, kContextSize] to [states, 1].
  Tensor tail(Ops& ops, const Tensor& sums, const Tensor& context) const {
    const Tensor x = ops.relu(ops.add(sums, ops.apply(context_, context)));
    return ops.apply(output_, ops.apply_relu(hidden_, x));
  }

  // With every state's sum made afresh, as in training.
  Tensor outputs(Ops& ops, const BoardBatch& batch) const {
    return tail(ops, ops.sum_bags(piece_table(ops, batch), batch.pieces),
                ops.view(batch.context, kContextSize));
  }

 private:
  static constexpr float kLogOfAFirstCost = -2.5F;  // so that values start about as large as other inputs

  int embedding_;
  ResidualTrunk<Ops> trunk_;
  std::optional<typename Ops::Linear> costs_;
  Ops::Linear pieces_;
  Ops::Linear context_;
  Ops::Linear hidden_;
  Ops::Linear output_;
};

}  // namespace coppice::nn
