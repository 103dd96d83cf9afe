#include "training/heuristic.h"

#include "training/learner.h"

namespace coppice::training {
namespace {

class SupervisedTrainer : public LearnerTrainer {
 public:
  SupervisedTrainer(const Checkpoint& start, const HeuristicSettings& settings, Examples training,
                    Examples validation, const Hardware& hardware)
      : LearnerTrainer(start, settings, hardware),
        training_(std::move(training)),
        validation_(std::move(validation)) {}

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    return {{"loss", learner.train(epoch, schedule, training_)}};
  }

  std::optional<double> validate() override {
    return validation_.size == 0 ? std::nullopt : std::optional(-learner.loss_on(validation_));
  }

 private:
  Examples training_;
  Examples validation_;
};

}  // namespace

int boards_in_memory(nn::HeuristicKind kind, int cells) {
  if (kind == nn::HeuristicKind::kMlp) return std::numeric_limits<int>::max();
  const int by_rows = (1 << 16) / cells;
  return kind == nn::HeuristicKind::kCoat ? std::min(by_rows, (1 << 23) / cells / cells) : by_rows;
}

nn::Model heuristic_model(const std::string& domain, nn::HeuristicKind kind, const BoardFeatures& board,
                          const HeuristicSizes& sizes) {
  nn::Model model{domain,
                  std::string(nn::name_of(kind)),
                  {{"planes", sizes.one_hot ? board.one_hot_channels : board.channels},
                   {"piece_kinds", board.piece_kinds},
                   {"channels", sizes.channels},
                   {"blocks", sizes.blocks},
                   {"embedding", sizes.embedding},
                   {"layers", sizes.layers},
                   {"tail", sizes.tail},
                   {"side", sizes.side},
                   {"cost_scale", kind == nn::HeuristicKind::kAdmissible ? 1 : 8}},
                  {}};
  std::erase_if(model.shape, [](const auto& entry) { return entry.second == 0; });
  return model;
}

std::unique_ptr<Trainer> make_supervised_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                 const Examples& training, const Examples& validation,
                                                 const Hardware& hardware) {
  return std::make_unique<SupervisedTrainer>(start, settings, training, validation, hardware);
}

}  // namespace coppice::training
