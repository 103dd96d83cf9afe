// Bootstrap: each epoch is a round, which searches with the network and then trains on what was solved.
// A round needs only the checkpoint before it, so only an interim checkpoint holds trees.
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
    example.states.push_back({node.parent, node.g, node.base, node.cost_to_go, node.knowledge});
    example.pieces.append_range(node.pieces);
  }
  return example;
}

class BootstrapTrainer : public LearnerTrainer {
 public:
  BootstrapTrainer(const Checkpoint& start, const HeuristicSettings& settings,
                   const BootstrapSettings& bootstrap, Workload work, const Hardware& hardware)
      : LearnerTrainer(start, settings, hardware),
        bootstrap_(bootstrap),
        work_(std::move(work)),
        last_(start.metrics) {
    if (!start.interim || start.interim->replay.empty()) return;
    draw_instances(start.epoch + 1);
    if (start.interim->replay.size() != drawn_.size())
      throw DataError("the checkpoint's round does not fit the input");
    examples_ = start.interim->replay;
    learner.threads.for_each(drawn_.size(), [&](size_t i) {
      if (is_solved(examples_[i])) examples_[i].set_board(work_.training.features(drawn_[i]));
    });
  }

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    if (drawn_.empty()) draw_instances(epoch);
    const bool starved = last_.contains("coverage") && last_["coverage"] < kLeastCoverage;
    round_ = {{"limit_factor", std::clamp(last_["limit_factor"] * (starved ? 2 : 1), 1.0, 0x1p30)},
              {"for_coverage", last_["for_coverage"]}};

    const bool searched = search(epoch, /*scrambled=*/false, schedule);
    if (const std::string line = judge_round(epoch); searched && !line.empty()) work_.tell(line);
    if (round_["for_coverage"] > 0) learner.settings.loss = bootstrap_.for_coverage;
    if (round_.contains("coverage") ? round_["coverage"] < kLeastCoverage : learner.tallies["solved"] == 0)
      search(epoch, /*scrambled=*/true, schedule);

    std::vector<const Example*> solved;
    for (const Example& example : examples_) {
      if (is_solved(example)) solved.push_back(&example);
    }
    const auto draw = [&](LabelledBatch& part, std::span<Rng> instances) {
      for (Rng& rng : instances) part.add_example(*solved[rng.below(solved.size())], learner.settings, rng);
    };
    if (!solved.empty()) round_["loss"] = learner.train(epoch, schedule, draw);
    return round_;
  }

  std::optional<double> validate() override { return search_score(learner, work_, limits()); }

  Interim interim() const override {
    Interim interim = learner.interim();
    for (const Example& example : examples_) interim.replay.push_back({{}, example.states, example.pieces});
    return interim;
  }

  void close_epoch() override {
    learner.close_epoch();
    last_ = round_;
    drawn_.clear();
    examples_.clear();
  }

 private:
  struct Attempt {
    bool made = false;  // and not cut short by the end of training
    Example example{};
  };

  static bool is_solved(const Example& example) { return !example.states.empty(); }

  void draw_instances(int epoch) {
    drawn_.resize(work_.training.size());
    std::ranges::iota(drawn_, 0);
    Rng(learner.seed, epoch).shuffle(drawn_);
    drawn_.resize(std::min<size_t>(drawn_.size(), bootstrap_.instances));
    examples_.resize(drawn_.size());
  }

  search::Limits limits() const {
    const double factor = round_.contains("limit_factor") ? round_.at("limit_factor") : 1;
    return {work_.limits.seconds * factor,
            static_cast<uint64_t>(std::min(static_cast<double>(work_.limits.expansions) * factor, 1e18)),
            work_.limits.bytes, work_.limits.run_bytes};
  }

  // Sets the round's coverage and describes it, unless the end of training left too few searches to tell.
  std::string judge_round(int epoch) {
    constexpr size_t kLeastSearches = 20;
    const double made = learner.tallies["made"];
    const double solved = learner.tallies["solved"];
    if (made < static_cast<double>(std::min(kLeastSearches, drawn_.size()))) return "";
    const double coverage = round_["coverage"] = solved / made;
    std::string line =
        fmt::format("round {}: solved {:.0f} of {:.0f} ({:.1f}%)", epoch - 1, solved, made, 100 * coverage);
    if (round_["limit_factor"] > 1) line += fmt::format(" with {} times the limit", round_["limit_factor"]);
    if (coverage < kEnoughCoverage && std::exchange(round_["for_coverage"], 1) == 0)
      line += "; training for coverage before short plans";
    if (coverage < kLeastCoverage) line += "; adding scrambles of the goal, and doubling the limit";
    return line;
  }

  // Searches the unsolved, from where an interim checkpoint left off. False if that was the end.
  // With a time limit it leaves half of what remains for training.
  bool search(int epoch, bool scrambled, const Schedule& schedule) {
    double& done = learner.tallies[scrambled ? "scrambles_searched" : "searched"];
    auto next = static_cast<size_t>(done);
    if (next >= drawn_.size()) return false;
    const GuideMaker guides = learner.guides();
    const double reserve = std::min(schedule.seconds_left() / 2, 1e18);
    const auto attempt = [&](size_t i) -> Attempt {
      const double left = schedule.seconds_left() - reserve;
      if (is_solved(examples_[i]) || left <= 0) return {};
      search::Limits cut = limits();
      cut.seconds = std::min(cut.seconds, left);
      Rng rng(learner.seed, epoch, drawn_[i]);
      const search::LabelledTree tree = work_.training.label(
          drawn_[i],
          {.detours = bootstrap_.detours, .limits = cut, .needs_proof = false, .scrambled = scrambled},
          guides, rng);
      if (tree.nodes.empty())
        return {tree.result.stopped_by != search::StoppedBy::kTime || cut.seconds < left};
      return {true, example_of(work_.training.features(drawn_[i]), tree)};
    };
    const auto keep = [&](Attempt result) {
      if (!scrambled && result.made) ++learner.tallies["made"];
      if (!scrambled && is_solved(result.example)) ++learner.tallies["solved"];
      if (is_solved(result.example)) examples_[static_cast<size_t>(done)] = std::move(result.example);
      ++done;
      schedule.at_pause();
    };
    learner.threads.map_in_order([&] { return next < drawn_.size() ? std::optional(next++) : std::nullopt; },
                                 attempt, keep);
    return true;
  }

  BootstrapSettings bootstrap_;
  Workload work_;
  Metrics last_;  // of the round before
  Metrics round_ = last_;
  std::vector<size_t> drawn_;      // this round's instances
  std::vector<Example> examples_;  // of each, with no states while it is unsolved
};

}  // namespace

std::unique_ptr<Trainer> make_bootstrap_trainer(const Checkpoint& start, const HeuristicSettings& settings,
                                                const BootstrapSettings& bootstrap, const Workload& work,
                                                const Hardware& hardware) {
  return std::make_unique<BootstrapTrainer>(start, settings, bootstrap, work, hardware);
}

}  // namespace coppice::training
