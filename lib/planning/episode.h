// What playing an episode is asked to do, and what it records.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"
#include "nn/items.h"

namespace coppice::planning {

using ActionSet = uint64_t;  // one bit for each action

struct Shape {
  int observation_size;
  int actions;
  int item_features = 0;  // above 0, each observation is an nn::ItemObservation

  bool operator==(const Shape&) const = default;
};

// What planners know of an instance as a whole.
struct View {
  double reward_unit = 1;  // planners and trainers count rewards in these, so that they are of about size 1
  nn::Items items{};
};

// The defaults of training that depend on the domain. Options replace them.
struct Tuning {
  double reward_scale = 0.02;  // brings a return to about size 1
  double gamma = 0.99;
  double lambda = 0.95;
  double entropy = 0.01;
  double learning_rate = 1e-3;
  double expansion_learning_rate =
      5e-4;  // much higher, and expansion may settle before the network reads trees
  int episode_steps = std::numeric_limits<int>::max();  // where training cuts an episode short
  int tree_width = 32;
  double persistence = 0;  // the first weight of learned expansion's term for repeating an action
  int held_back = 96;      // enough instances to tell checkpoints apart
};

// The tree grown for one decision, parents before children. Node 0 is the state to act in.
struct Tree {
  struct Node {
    int32_t parent;  // -1 at the root
    int32_t action;  // that led here; -1 at the root
    float reward;    // as the planner saw it, in reward units
    bool terminal;
  };
  // What a learned expansion policy saw and drew on its descents, wherever it had a choice.
  struct Choices {
    struct Choice {
      ActionSet open;
      int32_t action;
      float log_probability;
    };
    std::vector<Choice> made;
    std::vector<float> contexts;  // [choices, context size]
    std::vector<float> terms;     // [choices, actions, terms]

    void clear() {
      made.clear();
      contexts.clear();
      terms.clear();
    }
  };
  std::vector<Node> nodes;
  std::vector<float> observations;  // [nodes, observation size], if a network looked
  ActionSet legal_actions = 0;      // at the root
  std::vector<float> attention;     // [nodes]: each one's share among its siblings, if a network attended
  Choices choices{};                // in a sampled episode
  // AlphaZero's targets: a probability for each action, and the root's value in the network's units.
  std::vector<float> search_policy;
  float search_value = 0;
};

struct Episode {
  struct Step {
    int32_t action;
    float reward;
    float log_probability;
  };
  std::vector<Step> steps;
  // None, or one for each step. A sampled episode that is not terminal has one more, for the state that
  // it stopped in, so that training can bootstrap from that state's value.
  std::vector<Tree> trees;
  View view;  // with items only in a sampled episode
  std::string plan;
  double total_reward = 0;
  bool solved = false;
  bool terminal = false;  // ended by the rules; running out of steps is not terminal
  int budget = 0;
  uint64_t transitions = 0;  // made inside trees
};

enum class Planner { kGnn, kPolicy, kAlphaZero, kGumbel, kMcts, kRandom };
inline constexpr std::array<std::string_view, 6> kPlannerNames{"gnn",    "policy", "alphazero",
                                                               "gumbel", "mcts",   "random"};

constexpr bool has_budget(Planner planner) {
  return planner != Planner::kPolicy && planner != Planner::kRandom;
}
constexpr bool searches_by_value(Planner planner) {
  return planner == Planner::kAlphaZero || planner == Planner::kGumbel;
}
// The weight of the bonus for rarely taken actions. Gumbel AlphaZero divides the weight of Q by it.
constexpr float usual_exploration(Planner planner) {
  return planner == Planner::kGnn ? 3.0F : planner == Planner::kGumbel ? 30.0F : 1.0F;
}

struct Agent;

struct PlaySettings {
  Planner planner = Planner::kMcts;
  const Agent* agent = nullptr;  // for the planners with a network
  Range budget{20, 20};          // transitions for each step, drawn once an episode
  float exploration = usual_exploration(planner);
  bool sample = false;
  bool keep_trees = true;
  int max_steps = std::numeric_limits<int>::max();
  bool reuse_tree = false;
  double model_error = 0;          // the share of a tree's transitions that are wrong
  bool learned_expansion = false;  // for kGnn
  // For a greedy kGnn. A larger budget goes to several trees of this size, which vote. 0 is no limit.
  int largest_tree = 0;
  bool acts_by_visits = true;        // for kAlphaZero, instead of by value
  std::optional<int> rollout_steps;  // for kMcts, from each new node; see rollout_length()
  bool free_rollouts = false;        // of the budget; they still count as transitions

  // By default as long as the budget allows for one from each of the root's actions, up to a limit.
  int rollout_length(int step_budget, int root_actions) const {
    constexpr int kLongest = 20;
    return planner != Planner::kMcts
               ? 0
               : rollout_steps.value_or(
                     free_rollouts ? kLongest : std::clamp(step_budget / root_actions - 1, 0, kLongest));
  }
};

struct EpisodeRequest {
  std::string_view instance;
  uint64_t random_key;
};

// What the rules say of a plan.
struct Replay {
  int steps = 0;
  int max_steps = 0;  // for an episode
  double total_reward = 0;
  double cost = 0;  // as search counts it
  bool solved = false;
  bool terminal = false;
};

}  // namespace coppice::planning
