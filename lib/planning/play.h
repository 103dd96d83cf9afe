// Plays episodes side by side. For each step it grows a tree within the budget, then acts.
// Each episode has its own random numbers, so its record does not depend on its companions.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/stop.h"
#include "planning/mdp.h"
#include "planning/planners.h"

namespace coppice::planning {

template <Mdp M>
class Player {
 public:
  Player(std::span<const EpisodeRequest> requests, const PlaySettings& settings)
      : settings_(settings), probabilities_(M::kShape.actions) {
    nn::Items items;
    for (const EpisodeRequest& request : requests) {
      GrowingTree& tree = forest_.emplace_back(M::kShape.actions, request.random_key);
      Run& run = runs_.emplace_back(Run{M(request.instance)});
      run.nodes.push_back({run.mdp.start()});
      run.episode.view = view_of(run.mdp, settings.agent != nullptr);
      run.episode.budget = has_budget(settings.planner) ? settings.budget.draw(tree.rng) : 0;
      tree.first_item = items.append(run.episode.view.items);
      if (!settings.sample) run.episode.view.items = {};
    }
    planner_ = make_planner(settings_, forest_, items);
  }

  std::vector<Episode> play() && {
    std::vector<GrowingTree*> active;
    active.reserve(forest_.size());
    for (GrowingTree& tree : forest_) active.push_back(&tree);
    for (;;) {
      std::erase_if(active, [&](GrowingTree* tree) { return is_over(run_of(*tree)); });
      if (active.empty()) break;
      search(active);
      for (GrowingTree* tree : active) {
        const Run& run = run_of(*tree);
        if (settings_.keep_trees) keep(*tree);
        if (has_steps_left(run)) act(*tree);
      }
    }
    std::vector<Episode> episodes;
    episodes.reserve(runs_.size());
    for (Run& run : runs_) episodes.push_back(std::move(run.episode));
    return episodes;
  }

 private:
  using State = M::State;
  struct Reached {
    State state;
    bool by_error = false;  // the model took another action than the edge's
  };
  struct Run {
    M mdp;
    std::vector<Reached> nodes{};  // the first is the episode's real state
    Episode episode{};
    bool keeps_tree = false;  // from the last step
    size_t kept_bytes = 0;
    int unspent = 0;           // of this step's budget
    std::vector<float> votes;  // by action, if the step has several trees
  };

  Run& run_of(const GrowingTree& tree) { return runs_[&tree - forest_.data()]; }

  bool has_steps_left(const Run& run) const {
    return std::ssize(run.episode.steps) < std::min(settings_.max_steps, run.mdp.max_steps());
  }

  void keep(GrowingTree& tree) {
    constexpr size_t kMostBytes = size_t{1} << 30;  // as a record's
    Run& run = run_of(tree);
    Tree& kept = run.episode.trees.emplace_back(static_cast<const Tree&>(tree));
    planner_->describe(tree, kept);
    run.kept_bytes +=
        kept.nodes.size() * sizeof(Tree::Node) +
        sizeof(float) * (kept.observations.size() + kept.choices.contexts.size() + kept.choices.terms.size());
    if (run.kept_bytes > kMostBytes)
      throw DataError(
          "an episode's trees pass the limit of 1 GiB; lower --budget, or give expand-trees --no-trees");
  }

  bool is_over(Run& run) const {
    Episode& episode = run.episode;
    episode.terminal = run.mdp.legal_actions(run.nodes[0].state) == 0;
    episode.solved = run.mdp.is_solved(run.nodes[0].state, static_cast<int>(episode.steps.size()));
    const bool needs_last_tree =
        settings_.sample && settings_.keep_trees && episode.trees.size() == episode.steps.size();
    return episode.terminal || !(has_steps_left(run) || needs_last_tree);
  }

  // A step's last tree is a full one, and is the one that is recorded and reused.
  void search(std::vector<GrowingTree*> trees) {
    const int largest = settings_.sample || settings_.largest_tree == 0 ? std::numeric_limits<int>::max()
                                                                        : settings_.largest_tree;
    for (GrowingTree* tree : trees) {
      Run& run = run_of(*tree);
      run.unspent = run.episode.budget;
      run.votes.assign(run.unspent > largest ? M::kShape.actions : 0, 0);
      if (!run.keeps_tree) tree->observations.clear();
    }
    while (!trees.empty()) {
      for (GrowingTree* tree : trees) {
        const int unspent = run_of(*tree).unspent;
        tree->budget = unspent == 0 ? 0 : (unspent - 1) % largest + 1;
      }
      grow_trees(trees);
      for (GrowingTree* tree : trees) {
        Run& run = run_of(*tree);
        run.episode.transitions += tree->spent;
        run.unspent = tree->open(0) == 0 ? 0 : run.unspent - tree->budget;
        run.keeps_tree = false;
        if (run.votes.empty()) continue;
        planner_->policy(*tree, probabilities_);
        for (size_t action = 0; action < run.votes.size(); ++action)
          run.votes[action] += static_cast<float>(tree->budget) / static_cast<float>(run.episode.budget) *
                               std::log(probabilities_[action] + 1e-20F);
      }
      std::erase_if(trees, [&](GrowingTree* tree) { return run_of(*tree).unspent == 0; });
    }
  }

  void grow_trees(const std::vector<GrowingTree*>& active) {
    growing_.clear();
    for (GrowingTree* tree : active) {
      const Run& run = run_of(*tree);
      if (run.keeps_tree) continue;
      tree->restart(run.mdp.legal_actions(run.nodes[0].state));
      if (tree->observations.empty()) observe(*tree);
      growing_.push_back(tree);
    }
    if (!growing_.empty()) planner_->update(growing_);
    growing_ = active;
    for (GrowingTree* tree : active) {
      tree->spent = 0;
      tree->rollout = {};
      tree->rollout_length = settings_.rollout_length(tree->budget, std::popcount(tree->legal(0)));
      tree->choices.clear();
      planner_->begin(*tree);
    }
    for (int round = 0;; ++round) {
      if (round % 64 == 0) throw_if_stopped();
      std::erase_if(growing_, [&](const GrowingTree* tree) {
        return (settings_.free_rollouts ? round : tree->spent) >= tree->budget || tree->open(0) == 0;
      });
      if (growing_.empty()) return;
      edges_.resize(growing_.size());
      planner_->select(growing_, edges_);
      // A loop of steps alone lets the processor overlap them.
      transitions_.resize(growing_.size());
      for (size_t i = 0; i < growing_.size(); ++i) transitions_[i] = step(*growing_[i], edges_[i]);
      for (size_t i = 0; i < growing_.size(); ++i) add_node(*growing_[i], edges_[i], transitions_[i]);
      planner_->update(growing_);
    }
  }

  Transition step(GrowingTree& tree, GrowingTree::Edge edge) {
    Run& run = run_of(tree);
    if (tree.nodes.size() == run.nodes.size()) run.nodes.emplace_back();
    Reached& reached = run.nodes[tree.nodes.size()];
    reached.state = run.nodes[edge.node].state;  // reuses whatever the state holds on the heap
    const int action = as_modelled(edge.action, tree.legal(edge.node), tree.rng);
    reached.by_error = action != edge.action;
    return run.mdp.step(reached.state, action);
  }

  void add_node(GrowingTree& tree, GrowingTree::Edge edge, const Transition& transition) {
    const Run& run = run_of(tree);
    const Reached& reached = run.nodes[tree.nodes.size()];
    tree.add(edge, as_seen(run, transition), run.mdp.legal_actions(reached.state));
    ++tree.spent;
    observe(tree);
    if (tree.rollout_length > 0) roll_out(tree, run, reached.state);
  }

  float as_seen(const Run& run, const Transition& transition) const {
    if (transition.seen_reward && settings_.agent != nullptr) return *transition.seen_reward;
    return static_cast<float>(transition.reward / run.episode.view.reward_unit);
  }

  // An imperfect model sometimes gives the outcome of another legal action.
  int as_modelled(int action, ActionSet legal, Rng& rng) const {
    if (settings_.model_error == 0 || is_single(legal) || rng.uniform() >= settings_.model_error)
      return action;
    return draw_action(legal & ~only(action), rng);
  }

  // Uniformly random, so an imperfect model would change nothing.
  void roll_out(GrowingTree& tree, const Run& run, const State& from) {
    const M& mdp = run.mdp;
    const int most = settings_.free_rollouts ? tree.rollout_length
                                             : std::min(tree.rollout_length, tree.budget - tree.spent);
    GrowingTree::Rollout& rollout = tree.rollout = {};
    rolling_ = from;
    for (ActionSet legal = mdp.legal_actions(rolling_); legal != 0 && rollout.steps < most; ++rollout.steps) {
      rollout.total_reward += as_seen(run, mdp.step(rolling_, draw_action(legal, tree.rng)));
      legal = mdp.legal_actions(rolling_);
      rollout.terminal = legal == 0;
    }
    tree.spent += rollout.steps;
  }

  // Noise is drawn once for each node.
  void observe(GrowingTree& tree) {
    if (settings_.agent == nullptr) return;
    Run& run = run_of(tree);
    tree.observations.resize(tree.observations.size() + M::kShape.observation_size);
    run.mdp.observe(run.nodes[tree.newest()].state, tree.rng,
                    std::span(tree.observations).last(M::kShape.observation_size));
  }

  void act(GrowingTree& tree) {
    Run& run = run_of(tree);
    run.votes.empty() ? planner_->policy(tree, probabilities_)
                      : softmax(tree.legal(0), [&](int action) { return run.votes[action]; }, probabilities_);
    const auto chance = [&](int action) { return probabilities_[action]; };
    // A search's policy is greedy already, and drawing from it only breaks ties.
    const bool draws =
        settings_.sample || (settings_.planner != Planner::kGnn && settings_.planner != Planner::kPolicy);
    const int action =
        draws ? draw_action(tree.legal(0), tree.rng, chance) : best_action(tree.legal(0), chance);
    const Transition transition = run.mdp.step(run.nodes[0].state, action);
    run.episode.steps.push_back({action, static_cast<float>(transition.reward), std::log(chance(action))});
    write_step<M>(run.episode.plan, transition.symbol);
    run.episode.total_reward += transition.reward;

    // A subtree is kept only if its root is the state that was really reached.
    const int32_t child = tree.child(0, action);
    run.keeps_tree = settings_.reuse_tree && child >= 0 && !run.nodes[child].by_error;
    if (!run.keeps_tree) return;
    const std::vector<int32_t> kept = tree.keep_subtree(child);
    for (size_t node = 1; node < kept.size(); ++node) std::swap(run.nodes[node], run.nodes[kept[node]]);
  }

  PlaySettings settings_;
  std::vector<Run> runs_;
  std::vector<GrowingTree> forest_;
  std::unique_ptr<ForestPlanner> planner_;
  std::vector<GrowingTree*> growing_;
  std::vector<GrowingTree::Edge> edges_;
  std::vector<Transition> transitions_;
  std::vector<float> probabilities_;
  State rolling_{};
};

}  // namespace coppice::planning
