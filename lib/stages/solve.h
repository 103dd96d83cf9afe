// The stages that search for goals: solve-awa, and expand-trees --planner astar.
#pragma once

#include <optional>
#include <string>

#include "domains/domain.h"
#include "stages/model_file.h"
#include "stream/job.h"

namespace coppice::stages {

struct LimitOptions {
  double instance_seconds = kForever;
  std::optional<uint64_t> max_expansions;
  std::optional<uint64_t> memory_bytes;  // for all threads together
};

// For one of these threads.
search::Limits search_limits(const LimitOptions& options, int threads);

struct SolveOptions {
  static constexpr double kAraWeight = 5;
  static constexpr int kLargeBatch = 16;

  std::string algorithm;  // empty: the domain's own
  std::optional<double> weight;
  std::optional<int> width, aspect;
  search::Settings search;
  SpaceOptions space;
  LimitOptions limits;
  ModelOptions model;
  std::optional<int> batch;
  std::string device = "auto";
  std::string label;
};

void solve_instances(stream::Job& job, const SolveOptions& options);

void label_instances(stream::Job& job, search::LabelSettings settings, const LimitOptions& limits,
                     const std::string& label);

}  // namespace coppice::stages
