// A domain's picture of an instance and a plan: a still background, and sprites that the plan moves.
// The markup is SVG and holds none of the user's text.
#pragma once

#include <string>
#include <vector>

namespace coppice {

struct Scene {
  struct Pose {
    int step;  // of the plan; 0 is the start
    double x;
    double y;
    double degrees = 0;  // clockwise
  };
  struct Sprite {
    std::string markup;       // drawn about the origin
    std::vector<Pose> poses;  // by rising step, from step 0. It moves evenly between them, and rests after.
  };

  double width = 0;  // in the markup's units, as are the poses
  double height = 0;
  double pixels_per_unit = 1;
  int steps = 0;
  double seconds_per_step = 0;
  std::string background;
  std::vector<Sprite> sprites;
  std::string foreground;
};

}  // namespace coppice
