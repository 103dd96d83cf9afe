// Groups of options that several tools take.
#pragma once

#include "cli/tool.h"
#include "domains/domain.h"
#include "stages/expand.h"

namespace coppice::cli {

// "sokoban 5, maze 2", for a help text. Domains that describe() gives nothing for are left out.
std::string for_domains(const std::function<std::string(const Domain&)>& describe);

void add_model(Tool& tool, stages::ModelOptions& options, const std::string& help,
               const std::string& usual_checkpoint);
void add_bound(Tool& tool, std::string& bound, const std::string& help);
Value checkpoint(std::string& target, const std::string& usual);
void add_label(Tool& tool, std::string& label);
void add_search_limits(Tool& tool, stages::LimitOptions& options,
                       const std::string& usual_expansions = "no limit");
void add_device(Tool& tool, std::string& device, const std::string& help);

void add_trees(Tool& tool, stages::TreeOptions& options, const std::string& usual_budget);
void add_choose(Tool& tool, std::string& choose);
}  // namespace coppice::cli
