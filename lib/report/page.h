// The report: one HTML file that loads nothing from elsewhere.
#pragma once

#include <string>
#include <vector>

#include "report/chart.h"
#include "report/picture.h"
#include "report/sections.h"

namespace coppice::report {

struct Page {
  struct Plan {
    Picture picture;
    std::string moves;
  };
  std::vector<Section> sections;
  std::vector<Chart> charts;
  std::vector<Plan> plans;
  size_t results = 0;  // of which the plans are some
  std::vector<pb::Command> commands;
};

std::string html(const Page& page);

}  // namespace coppice::report
