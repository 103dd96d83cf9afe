// Instances and plans as SVG. A plan plays itself by SVG's own animation, so a picture needs no script.
#pragma once

#include <span>
#include <string>

#include "stream/files.h"
#include "stream/records.h"

namespace coppice::report {

struct Picture {
  std::string title;    // plain text
  std::string caption;  // plain text; empty for an instance
  std::string svg;      // one element. Its animation reaches step k at k * seconds_per_step.
  double width;         // in pixels
  double height;
  int steps;
  double seconds_per_step;
};

// The record must carry an instance. Throws DataError if its plan breaks the rules.
Picture draw(const pb::Record& record);

// A document with the pictures in rows, each under its title.
void write_gallery(std::span<const Picture> pictures, stream::OutputFile& output);

}  // namespace coppice::report
