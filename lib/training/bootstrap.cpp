// Bootstrap: each epoch is a round, which searches with the network and then trains on what was solved.
// A round needs only the checkpoint before it, so no trees are kept for resuming.
#include <fmt/format.h>

#include <numeric>

#include "training/learner.h"

namespace coppice::training {
namespace {

// A round that solves less adds scrambles, and the next one has twice the limits.
constexpr double kLeastCoverage = 0.05;
// Below this the limit is what matters, and training turns from short plans to few expansions for good.
constexpr double kEnoughCoverage = 0.5;

Example example_of(BoardFeatures board, const search::LabelledTree& tree) {
  Example example{std::move(board), {}, {}};
  for (const auto& node : tree.nodes) {
    example.states.push_back({node.parent, static_cast<float>(node.g), static_cast<float>(node.base),
                              static_cast<float>(node.cost_to_go), node.knowledge});
    example.pieces.insert(example.pieces.end(), node.pieces.begin(), node.pieces.end());
  }
  return example;
}

class BootstrapTrainer : public Trainer {
 public:
  BootstrapTrainer(const Checkpoint& start, const HeuristicSettings& settings,
                   const BootstrapSettings& bootstrap, Workload work, const Hardware& hardware)
      : learner_(start, settings, hardware),
        bootstrap_(bootstrap),
        work_(std::move(work)),
        last_(start.metrics) {}

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    const bool starved = last_.contains("coverage") && last_["coverage"] < kLeastCoverage;
    const double factor = std::clamp(last_["limit_factor"] * (starved ? 2 : 1), 1.0, 0x1p30);
    last_ = {{"limit_factor", factor}, {"for_coverage", last_["for_coverage"]}};
    std::vector<Attempt> attempts = draw_attempts(epoch);
    search(attempts, epoch, /*scrambled=*/false, schedule);
    report(attempts, epoch);
    if (last_["for_coverage"] > 0) learner_.settings.loss = bootstrap_.for_coverage;
    if (last_.contains("coverage") ? last_["coverage"] < kLeastCoverage
                                   : std::ranges::none_of(attempts, &Attempt::solved))
      search(attempts, epoch, /*scrambled=*/true, schedule);

    std::vector<Example> examples;
    for (Attempt& attempt : attempts) {
      if (attempt.solved()) examples.push_back(std::move(attempt.example));
    }
    if (!examples.empty()) last_["loss"] = learner_.train(epoch, schedule, examples);
    return last_;
  }

  std::optional<double> validate() override { return search_score(learner_, work_, limits()); }
  void save(Checkpoint& checkpoint) const override { learner_.save(checkpoint); }

 private:
  struct Attempt {
    size_t index;
    bool made = false;  // and not cut short by the end of training
    Example example{};

    bool solved() const { return !example.states.empty(); }
  };

  std::vector<Attempt> draw_attempts(int epoch) const {
    std::vector<size_t> order(work_.training.size());
    std::iota(order.begin(), order.end(), 0);
    Rng(learner_.seed, epoch).shuffle(order);
    std::vector<Attempt> attempts(std::min<size_t>(order.size(), bootstrap_.instances));
    for (size_t i = 0; i < attempts.size(); ++i) attempts[i].index = order[i];
    return attempts;
  }

  search::Limits limits() const {
    const double factor = last_.contains("limit_factor") ? last_.at("limit_factor") : 1;
    return {work_.limits.seconds * factor,
            static_cast<uint64_t>(std::min(static_cast<double>(work_.limits.expansions) * factor, 1e18)),
            work_.limits.bytes};
  }

  // Sets the round's coverage, unless the end of training left too few searches to tell.
  void report(const std::vector<Attempt>& attempts, int epoch) {
    constexpr ptrdiff_t kLeastSearches = 20;
    const auto made = std::ranges::count(attempts, true, &Attempt::made);
    if (made < std::min(kLeastSearches, std::ssize(attempts))) return;
    const auto solved = std::ranges::count_if(attempts, &Attempt::solved);
    const double coverage = last_["coverage"] = static_cast<double>(solved) / static_cast<double>(made);
    std::string line =
        fmt::format("round {}: solved {} of {} ({:.1f}%)", epoch - 1, solved, made, 100 * coverage);
    if (last_["limit_factor"] > 1) line += fmt::format(" with {} times the limit", last_["limit_factor"]);
    if (coverage < kEnoughCoverage && std::exchange(last_["for_coverage"], 1) == 0)
      line += "; training for coverage before short plans";
    if (coverage < kLeastCoverage) line += "; adding scrambles of the goal, and doubling the limit";
    work_.tell(line);
  }

  // Searches the unsolved. With a time limit it leaves half of what remains for training.
  void search(std::vector<Attempt>& attempts, int epoch, bool scrambled, const Schedule& schedule) {
    const GuideMaker guides = learner_.guides();
    const double reserve = std::min(schedule.seconds_left() / 2, 1e18);
    learner_.threads.for_each(attempts.size(), [&](size_t i) {
      Attempt& attempt = attempts[i];
      const double left = schedule.seconds_left() - reserve;
      if (attempt.solved() || left <= 0) return;
      search::Limits cut = limits();
      cut.seconds = std::min(cut.seconds, left);
      Rng rng(learner_.seed, epoch, attempt.index);
      const search::LabelledTree tree = work_.training.label(
          attempt.index,
          {.detours = bootstrap_.detours, .limits = cut, .needs_proof = false, .scrambled = scrambled},
          guides, rng);
      attempt.made =
          !tree.nodes.empty() || tree.result.stopped_by != search::StoppedBy::kTime || cut.seconds < left;
      if (!tree.nodes.empty()) attempt.example = example_of(work_.training.features(attempt.index), tree);
    });
  }

  Learner learner_;
  BootstrapSettings bootstrap_;
  Workload work_;
  Metrics last_;  // of the round before
};

}  // namespace

std::unique_ptr<Trainer> make_bootstrap_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                const BootstrapSettings& bootstrap, const Workload& work,
                                                const Hardware& hardware) {
  return std::make_unique<BootstrapTrainer>(start, settings, bootstrap, work, hardware);
}

}  // namespace coppice::training
