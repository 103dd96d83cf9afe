// Search trees for Graphviz: one graph, with a cluster for each tree.
#pragma once

#include <optional>
#include <string>

#include "stream/files.h"
#include "stream/records.h"

namespace coppice::report {

class DotWriter {
 public:
  // With a step, counted from 1, only that tree of each episode is drawn.
  DotWriter(stream::OutputFile& output, std::optional<int> step) : output_(output), step_(step) {}

  // An episode or a labelled tree.
  void add(const pb::Record& record);
  void finish();

 private:
  void add(const pb::Episode& episode);
  void add(const pb::LabelledTree& tree);
  void write_cluster(const std::string& title, const std::string& body);

  stream::OutputFile& output_;
  std::optional<int> step_;
  size_t trees_ = 0;
  bool has_records_ = false;
};

}  // namespace coppice::report
