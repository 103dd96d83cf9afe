#include <algorithm>

#include "core/progress.h"
#include "stages/heuristic_options.h"
#include "stages/messages.h"
#include "stages/training_run.h"

namespace coppice::stages {
namespace {

using training::Example;

Example example_of(const pb::LabelledTree& tree) {
  const pb::Instance& instance = tree.solution().instance();
  Example example = read_message(tree);
  example.set_board(find_domain(instance.domain()).features(instance.text()));
  return example;
}

struct Instances : training::Problems {
  size_t size() const override { return texts.size(); }
  BoardFeatures features(size_t index) const override { return domain->features(*texts[index]); }
  search::Result solve(size_t index, const search::Settings& settings,
                       const GuideMaker& guides) const override {
    return domain->solve(*texts[index], {}, settings, guides);
  }
  search::LabelledTree label(size_t index, const search::LabelSettings& settings, const GuideMaker& guides,
                             Rng& rng) const override {
    return domain->label(*texts[index], settings, guides, rng);
  }
  search::Scrambles scramble(size_t index, const search::ScrambleSettings& settings,
                             Rng& rng) const override {
    return domain->scramble(*texts[index], settings, rng);
  }

  BoundLesson lesson(size_t index, const search::Limits& limits, Rng& rng) const override {
    return domain->bound_lesson(*texts[index], limits, rng);
  }

  const Domain* domain = nullptr;
  Texts texts;
};

// What one stream gave: instances, and for the methods that read trees an example of each.
struct Input {
  training::Examples trees() const {
    return {examples.size(), [this](size_t index) { return examples[index]; }};
  }

  Stock<Example> examples{
      [](const std::string& bytes) { return example_of(stocked<pb::LabelledTree>(bytes)); }};
  Instances instances;
  std::vector<uint64_t> hashes;
};

class HeuristicStage {
 public:
  HeuristicStage(stream::Job& job, const HeuristicOptions& options)
      : job_(job),
        options_(options),
        run_(job, options.train, options.admissible ? bound_networks() : guide_networks()) {
    const std::string name = run_.model()          ? saved().network
                             : options.admissible  ? std::string(nn::kBoundNetwork)
                             : options.net.empty() ? "incremental"
                                                   : options.net;
    if (options.admissible && !options.net.empty())
      throw UsageError("--admissible has a network of its own, so it takes no --net");
    if (!options.net.empty() && options.net != name)
      throw UsageError("--net is {}, and the --model is {}", options.net, name);
    kind_ = nn::heuristic_kind(name);
    if (options.admissible) choose(Method::kBound);
    if (options.method == "supervised") choose(on_trees());
    if (options.method == "bootstrap") choose(Method::kBootstrap);
    if (options.method == "davi") choose(Method::kDavi);
    if (options.method == "walk") choose(Method::kWalk);
  }

  void train() {
    const auto kinds = {stream::Kind::kTree, stream::Kind::kInstance};
    run_.read_input(kinds, [&](const pb::Record& record) { add(record, training_); });
    if (training_.hashes.empty())
      throw DataError(
          "no tree has labels, since no search proved an optimum; use instances that have plans, or raise "
          "expand-trees' limits");
    recipe_ = choose_recipe(options_, kind_, *method_, find_domain(run_.domain()).guide_tuning());
    run_.read_validation(kinds, [&](const pb::Record& record) { add(record, validation_); });
    if (reads_trees())
      run_.split(training_.examples, training_.hashes, validation_.examples, recipe_.held_back);
    run_.split(training_.instances.texts, training_.hashes, validation_.instances.texts, recipe_.held_back);
    validation_.instances.domain = training_.instances.domain;
    if (kind_ == nn::HeuristicKind::kMlp) recipe_.sizes.side = options_.side.value_or(widest_);
    fit_to_boards(recipe_, options_, kind_, most_cells_);
    const nn::Model untrained = training::heuristic_model(run_.domain(), kind_, first_board_, recipe_.sizes);
    if (run_.model()) check_shape(options_, untrained, saved());

    Progress notices(job_.options().command.tool(), job_.options().quiet);
    LimitOptions limits = options_.limits;
    if (!limits.max_expansions && limits.instance_seconds == kForever)
      limits.max_expansions = recipe_.expansions;
    const training::Workload work{
        training_.instances, validation_.instances, search_limits(limits, job_.options().threads),
        [&](const std::string& line) { notices.log(line); }, options_.train.seconds / 10};
    run_.train(untrained, [&](const training::Checkpoint& start, const training::Hardware& hardware) {
      if (method_ == Method::kBound) return make_bound_trainer(start, recipe_.settings, work, hardware);
      if (method_ == Method::kAnytime)
        return make_anytime_trainer(start, recipe_.settings, training_.trees(), work, hardware);
      if (method_ == Method::kBootstrap)
        return make_bootstrap_trainer(start, recipe_.settings, recipe_.bootstrap, work, hardware);
      if (method_ != Method::kSupervised)
        return make_davi_trainer(start, recipe_.settings, recipe_.davi, work, hardware);
      return make_supervised_trainer(start, recipe_.settings, training_.trees(), validation_.trees(),
                                     hardware);
    });
  }

 private:
  const nn::Model& saved() const { return run_.model()->checkpoints()[0].model; }

  Method on_trees() const { return options_.loss == "auc" ? Method::kAnytime : Method::kSupervised; }
  bool reads_trees() const { return method_ == Method::kSupervised || method_ == Method::kAnytime; }

  void choose(Method method) {
    method_ = method;
    recipe_ = choose_recipe(options_, kind_, method,
                            {});  // so that a bad option is refused before the input is read
  }

  void add(const pb::Record& record, Input& input) {
    if (!method_) choose(record.has_tree() ? on_trees() : Method::kBootstrap);
    const pb::Instance& instance = *stream::instance_of(record);
    const Domain& domain = *(input.instances.domain = &find_domain(instance.domain()));
    if (!reads_trees()) {
      check_board(options_.admissible ? domain.bound_features(instance.text())
                                      : domain.features(instance.text()));
    } else if (!record.has_tree()) {
      throw UsageError(
          "--method supervised needs labelled trees, and was given instances; pass them through "
          "expand-trees --planner astar, or use --method bootstrap or davi");
    } else if (record.tree().parent().empty()) {
      return;  // its search proved no optimum
    } else {
      Example example = example_of(record.tree());
      check_board(example.board);
      const size_t bytes = example.bytes();
      input.examples.add(std::move(example), bytes, [&] { return record.tree().SerializeAsString(); });
    }
    input.instances.texts.add(instance.text());
    input.hashes.push_back(stream::content_hash(instance));
  }

  // Before training, so that the error can name the record.
  void check_board(const BoardFeatures& board) {
    if (widest_ == 0) first_board_ = board;
    widest_ = std::max(widest_, std::ranges::max(board.extent));
    most_cells_ = std::max(most_cells_, board.cells);
    if (const int most = kind_ == nn::HeuristicKind::kCoat ? 4096
                         : options_.admissible             ? 5000
                                                           : 65'536;
        board.cells > most) {
      throw DataError("{} trains on boards of up to {} open squares, and this has {}; train on smaller ones",
                      nn::name_of(kind_), most, board.cells);
    }
    if (run_.model()) return nn::BoardInput(saved()).check_fits(board);
    constexpr int kWidestMlp = 128;
    if (kind_ == nn::HeuristicKind::kMlp && widest_ > options_.side.value_or(kWidestMlp)) {
      throw DataError("the board's open squares span {}, and this mlp takes at most {}", widest_,
                      options_.side.value_or(kWidestMlp));
    }
  }

  stream::Job& job_;
  const HeuristicOptions& options_;
  TrainingRun run_;
  nn::HeuristicKind kind_;
  std::optional<Method> method_;
  Recipe recipe_{};
  Input training_;
  Input validation_;
  BoardFeatures first_board_;
  int widest_ = 0;
  int most_cells_ = 0;
};

}  // namespace

void train_heuristic(stream::Job& job, const HeuristicOptions& options) {
  HeuristicStage(job, options).train();
}

}  // namespace coppice::stages
