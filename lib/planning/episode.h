// What playing an episode is asked to do, and what it records.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"
#include "nn/cpu_ops.h"
#include "nn/tree_nets.h"

namespace coppice::planning {

using ActionSet = uint64_t;  // one bit for each action

struct Shape {
  int observation_size;
  int actions;
};

// The tree grown for one decision, parents before children. Node 0 is the state to act in.
struct Tree {
  struct Node {
    int32_t parent;  // -1 at the root
    int32_t action;  // that led here; -1 at the root
    float reward;
    bool terminal;
  };
  std::vector<Node> nodes;
  std::vector<float> observations;  // [nodes, observation size], if a network looked
  ActionSet legal_actions = 0;      // at the root
  std::vector<float> attention{};   // [nodes]: each one's share among its siblings, if a network attended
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
  std::string plan;
  double total_reward = 0;
  bool solved = false;
  bool terminal = false;  // ended by the rules; running out of steps is not terminal
  int budget = 0;
  uint64_t transitions = 0;  // made inside trees
};

enum class Planner { kGnn, kMcts, kRandom };

struct PlaySettings {
  Planner planner = Planner::kMcts;
  const nn::PolicyNet<nn::CpuOps>* policy = nullptr;  // for kGnn
  Range budget{20, 20};                               // transitions for each step, drawn once an episode
  float exploration = 3;
  bool sample = false;
  bool keep_trees = true;
  int max_steps = std::numeric_limits<int>::max();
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
  bool solved = false;
  bool terminal = false;
};

}  // namespace coppice::planning
