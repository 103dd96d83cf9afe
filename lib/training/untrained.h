// Descriptions of untrained networks for the methods that play episodes.
#pragma once

#include <string>

#include "nn/model.h"
#include "planning/episode.h"

namespace coppice::training {

struct NetworkSizes {
  int width;
  // Of the attention encoder, in a domain of items.
  int item_width = 64;
  int item_layers = 3;
};

struct NetworkTask {
  std::string domain;
  planning::Shape shape;
  NetworkSizes sizes;
  planning::Tuning tuning{};
};

nn::Model tree_policy_model(const NetworkTask& task, bool learned_expansion, bool corrects_state);
nn::Model state_policy_model(const NetworkTask& task);
nn::Model alphazero_model(const NetworkTask& task, bool gumbel);

}  // namespace coppice::training
