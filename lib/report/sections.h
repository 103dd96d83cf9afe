// The summary's rows, which are too wide to read, as a few narrow tables.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/measures.h"

namespace coppice::report {

struct Section {
  std::string heading;  // empty for the totals
  std::vector<Row> rows;
};

// `rows` are the summaries of the study's runs. Tables with nothing to say are left out.
std::vector<Section> sections_of(const Study& study, std::span<const Row> rows, Horizon horizon);

std::string sections_text(std::span<const Section> sections);

}  // namespace coppice::report
