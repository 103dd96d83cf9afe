// Plays episodes side by side. For each step it grows a fresh tree within the budget, then acts.
// Each episode has its own random numbers, so its record does not depend on its companions.
#pragma once

#include <cmath>
#include <numeric>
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
      : settings_(settings),
        forest_(requests.size()),
        episodes_(requests.size()),
        probabilities_(M::kShape.actions) {
    for (size_t i = 0; i < requests.size(); ++i) {
      const M mdp(requests[i].instance);
      Run& run = runs_.emplace_back(Run{mdp, Rng(requests[i].random_key), {mdp.start()}});
      // With no tree, MCTS acts uniformly at random.
      episodes_[i].budget = settings.planner == Planner::kRandom ? 0 : settings.budget.draw(run.rng);
    }
    planner_ = settings.planner == Planner::kGnn
                   ? make_tree_policy(*settings.policy, settings.exploration, forest_)
                   : make_mcts(settings.exploration, forest_);
  }

  std::vector<Episode> play() && {
    std::vector<size_t> active(runs_.size());
    std::iota(active.begin(), active.end(), 0);
    for (;;) {
      std::erase_if(active, [&](size_t i) { return is_over(i); });
      if (active.empty()) return std::move(episodes_);
      grow_trees(active);
      for (const size_t i : active) {
        if (settings_.keep_trees)
          episodes_[i].trees.emplace_back(static_cast<const Tree&>(forest_[i])).attention =
              planner_->attention(i);
        if (has_steps_left(i)) act(i);
      }
    }
  }

 private:
  struct Run {
    M mdp;
    Rng rng;
    std::vector<typename M::State> states;  // by node; the first is the episode's real state
  };

  bool has_steps_left(size_t i) const {
    return std::ssize(episodes_[i].steps) < std::min(settings_.max_steps, runs_[i].mdp.max_steps());
  }

  bool is_over(size_t i) {
    const Run& run = runs_[i];
    Episode& episode = episodes_[i];
    episode.terminal = run.mdp.legal_actions(run.states[0]) == 0;
    episode.solved = run.mdp.is_solved(run.states[0], static_cast<int>(episode.steps.size()));
    const bool needs_last_tree =
        settings_.sample && settings_.keep_trees && episode.trees.size() == episode.steps.size();
    return episode.terminal || !(has_steps_left(i) || needs_last_tree);
  }

  void grow_trees(const std::vector<size_t>& active) {
    for (const size_t i : active) {
      forest_[i].restart(M::kShape.actions, runs_[i].mdp.legal_actions(runs_[i].states[0]));
      observe(i, 0);
    }
    growing_ = active;
    for (int spent = 0; !growing_.empty(); ++spent) {
      if (spent % 64 == 0) throw_if_stopped();
      planner_->update(growing_);
      std::erase_if(growing_,
                    [&](size_t i) { return spent == episodes_[i].budget || forest_[i].open(0) == 0; });
      for (const size_t i : growing_) expand(i);
    }
  }

  void expand(size_t i) {
    Run& run = runs_[i];
    const GrowingTree::Edge edge = planner_->select(i, run.rng);
    const size_t node = forest_[i].nodes.size();
    if (node == run.states.size()) run.states.emplace_back();
    run.states[node] = run.states[edge.node];  // reuses whatever the state holds on the heap
    const Transition transition = run.mdp.step(run.states[node], edge.action);
    forest_[i].add(edge, static_cast<float>(transition.reward), run.mdp.legal_actions(run.states[node]));
    observe(i, node);
    ++episodes_[i].transitions;
  }

  // Noise is drawn once for each node.
  void observe(size_t i, size_t node) {
    if (settings_.planner != Planner::kGnn) return;
    std::vector<float>& observations = forest_[i].observations;
    observations.resize(observations.size() + M::kShape.observation_size);
    runs_[i].mdp.observe(runs_[i].states[node], runs_[i].rng,
                         std::span(observations).last(M::kShape.observation_size));
  }

  void act(size_t i) {
    Run& run = runs_[i];
    planner_->policy(i, probabilities_);
    const auto chance = [&](int action) { return probabilities_[action]; };
    // MCTS's policy is already greedy, and drawing from it only breaks ties.
    const bool draws = settings_.sample || settings_.planner != Planner::kGnn;
    const ActionSet legal = forest_[i].legal_actions;
    const int action = draws ? draw_action(legal, run.rng, chance) : best_action(legal, chance);
    const Transition transition = run.mdp.step(run.states[0], action);
    Episode& episode = episodes_[i];
    episode.steps.push_back({action, static_cast<float>(transition.reward), std::log(chance(action))});
    episode.plan += transition.letter;
    episode.total_reward += transition.reward;
  }

  PlaySettings settings_;
  std::vector<Run> runs_;
  std::vector<GrowingTree> forest_;
  std::vector<Episode> episodes_;
  std::unique_ptr<ForestPlanner> planner_;
  std::vector<size_t> growing_;
  std::vector<float> probabilities_;
};

}  // namespace coppice::planning
