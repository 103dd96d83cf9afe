#include "report/dot.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "domains/domain.h"

namespace coppice::report {
namespace {

constexpr std::string_view kOpening = R"(digraph trees {
  graph [fontname=Helvetica, fontsize=13, color=gray70, nodesep=0.2, ranksep=0.3];
  node [fontname=Helvetica, fontsize=10, shape=box, style="rounded,filled", fillcolor=white, height=0.3, width=0.3];
  edge [fontname=Helvetica, fontsize=9, arrowsize=0.6];
)";
constexpr std::string_view kChosenNode = R"(, fillcolor="#cfe8f7")";
constexpr std::string_view kChosenEdge = R"(, color="#0072b2", fontcolor="#0072b2")";
constexpr std::string_view kLastNode = R"(, fillcolor="#f6d9c4", peripheries=2)";

// Within quotes, Graphviz acts on backslashes and on HTML's entities.
std::string in_quotes(std::string_view text) {
  std::string escaped = "\"";
  for (const char c : one_line(text.substr(0, 1000))) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c == '&' ? std::string_view("&amp;") : std::string_view(&c, 1);
  }
  return escaped + '"';
}

// Each column has an entry for every node, and parents come first.
void check_tree(const google::protobuf::RepeatedField<int32_t>& parents, std::initializer_list<int> columns) {
  bool sound = std::ranges::all_of(columns, [&](int size) { return size == parents.size(); });
  for (int i = 1; i < parents.size(); ++i) sound = sound && parents[i] >= 0 && parents[i] < i;
  if (!sound) throw DataError("a tree is malformed");
}

std::string action_name(const Domain& domain, int action) {
  if (action < 0 || action >= domain.episode_shape().actions)
    throw DataError("action {} is not one of {}'s", action, domain.name());
  return domain.action_name(action);
}

std::string decision_tree(const pb::DecisionTree& tree, const Domain& domain, int taken, size_t id) {
  const int size = tree.parent_size();
  check_tree(tree.parent(), {tree.action_size(), tree.reward_size(), tree.terminal_size(),
                             tree.attention().empty() ? size : tree.attention_size()});
  // Each descent adds one node, so an edge was taken once for each node at or below its end.
  std::vector<int> visits(size, 1);
  for (int i = size - 1; i > 0; --i) visits[tree.parent(i)] += visits[i];
  std::string body;
  for (int i = 0; i < size; ++i) {
    const bool chosen = i > 0 && tree.parent(i) == 0 && tree.action(i) == taken;
    body += fmt::format("    t{}n{} [label=\"visits {}{}\"{}];\n", id, i, visits[i] - (i == 0 ? 1 : 0),
                        tree.terminal(i) ? "\\nterminal" : "",
                        tree.terminal(i) ? kLastNode
                        : chosen         ? kChosenNode
                                         : "");
    if (i == 0) continue;
    std::string label =
        fmt::format(" {}\\l reward {:.4g}\\l", action_name(domain, tree.action(i)), tree.reward(i));
    if (!tree.attention().empty()) label += fmt::format(" attention {:.2f}\\l", tree.attention(i));
    body += fmt::format(
        "    t{0}n{1} -> t{0}n{2} [label=\"{3}\", penwidth={4:.2f}{5}];\n", id, tree.parent(i), i, label,
        tree.attention().empty() ? 1.0 : 0.5 + 2.5 * tree.attention(i), chosen ? kChosenEdge : "");
  }
  return body;
}

}  // namespace

void DotWriter::add(const pb::Record& record) {
  has_records_ = true;
  record.has_episode() ? add(record.episode()) : add(record.tree());
}

void DotWriter::add(const pb::Episode& episode) {
  if (episode.trees().empty() && !episode.actions().empty())
    throw DataError("the episode has no trees; run expand-trees without --no-trees");
  const Domain& domain = find_domain(episode.instance().domain());
  for (int step = 0; step < episode.trees_size(); ++step) {
    if (step_ && *step_ != step + 1) continue;
    const int taken = step < episode.actions_size() ? static_cast<int>(episode.actions(step)) : -1;
    write_cluster(fmt::format("{}, step {}{}", episode.instance().name(), step + 1,
                              taken < 0 ? "" : ": " + action_name(domain, taken)),
                  decision_tree(episode.trees(step), domain, taken, trees_));
  }
}

void DotWriter::add(const pb::LabelledTree& tree) {
  if (step_) throw UsageError("--step is for episodes, and the input holds labelled trees");
  check_tree(tree.parent(), {tree.g_size(), tree.base_size(), tree.cost_to_go_size(), tree.knowledge_size()});
  std::string body;
  if (tree.parent().empty())
    body = fmt::format("    t{} [label=\"no tree: {}\"];\n", trees_,
                       pb::Solution::Status_Name(tree.solution().status()));
  for (int i = 0; i < tree.parent_size(); ++i) {
    const auto knowledge = tree.knowledge(i);
    const bool on_plan = knowledge == pb::LabelledTree::on_plan;
    const bool dead = knowledge == pb::LabelledTree::dead_end;
    const std::string truth =
        dead ? "dead end"
             : fmt::format("h* {} {}", knowledge == pb::LabelledTree::at_least ? "≥" : "=",
                           tree.cost_to_go(i));
    body += fmt::format("    t{}n{} [label=\"g = {}\\nh = {}\\n{}\"{}];\n", trees_, i, tree.g(i),
                        tree.base(i), truth,
                        dead      ? kLastNode
                        : on_plan ? kChosenNode
                                  : "");
    if (i > 0) {
      body += fmt::format("    t{0}n{1} -> t{0}n{2} [penwidth={3}{4}];\n", trees_, tree.parent(i), i,
                          on_plan ? 2.5 : 1, on_plan ? kChosenEdge : "");
    }
  }
  write_cluster(tree.solution().instance().name(), body);
}

void DotWriter::write_cluster(const std::string& title, const std::string& body) {
  output_.write(fmt::format("{}  subgraph cluster_{} {{\n    label={};\n{}  }}\n",
                            trees_ == 0 ? kOpening : "", trees_, in_quotes(title), body));
  ++trees_;
}

void DotWriter::finish() {
  if (trees_ == 0 && has_records_ && step_) throw DataError("no episode has a step {}", *step_);
  output_.write(fmt::format("{}}}\n", trees_ == 0 ? kOpening : ""));
}

}  // namespace coppice::report
