#include <algorithm>
#include <cmath>

#include "domains/domain.h"
#include "nn/incremental_net.h"
#include "stages/training_run.h"

namespace coppice::stages {
namespace {

// A dead end's cost is infinite. It is taught as this much worse than its lower bound.
constexpr float kDeadEndMargin = 10;

training::Example example_of(const pb::LabelledTree& tree) {
  const pb::Instance& instance = tree.solution().instance();
  training::Example example{find_domain(instance.domain()).features(instance.text()),
                            {},
                            {tree.pieces().begin(), tree.pieces().end()}};
  const int nodes = tree.parent_size();
  const auto on_board = [&](Piece piece) {
    return piece >= 0 && piece < example.board.cells * example.board.piece_kinds;
  };
  if (tree.base_size() != nodes || tree.cost_to_go_size() != nodes || tree.knowledge_size() != nodes ||
      tree.pieces().empty() || tree.pieces_size() % nodes != 0 ||
      !std::ranges::all_of(example.pieces, on_board)) {
    throw DataError("the labelled tree is malformed");
  }
  for (int i = 0; i < nodes; ++i) {
    const auto knowledge = tree.knowledge(i);
    example.states.push_back(
        {tree.base(i), tree.cost_to_go(i) + (knowledge == pb::LabelledTree::dead_end ? kDeadEndMargin : 0),
         knowledge == pb::LabelledTree::on_plan || knowledge == pb::LabelledTree::exact});
  }
  return example;
}

}  // namespace

void train_heuristic(stream::Job& job, const HeuristicOptions& options) {
  TrainingRun run(job, options.train, {nn::kIncrementalNetwork});
  std::vector<training::Example> examples;
  std::vector<training::Example> validation;
  std::vector<uint64_t> hashes;
  // A tree has no nodes if its search did not prove an optimum.
  run.read_input({stream::Kind::kTree}, [&](const pb::Record& record) {
    if (record.tree().parent().empty()) return;
    examples.push_back(example_of(record.tree()));
    hashes.push_back(stream::content_hash(*stream::instance_of(record)));
  });
  if (examples.empty())
    throw DataError("no tree has labels, since no search proved an optimum; raise expand-trees' limits");
  run.read_validation(stream::Kind::kTree, [&](const pb::Record& record) {
    if (!record.tree().parent().empty()) validation.push_back(example_of(record.tree()));
  });
  run.split(examples, hashes, validation, HeuristicOptions::kHeldBack);

  run.train(training::incremental_model(run.domain(), examples[0].board, options.settings),
            [&](const training::Checkpoint& start, const training::Hardware& hardware) {
              return training::make_heuristic_trainer(start, options.settings, examples, validation,
                                                      hardware);
            });
}

}  // namespace coppice::stages
