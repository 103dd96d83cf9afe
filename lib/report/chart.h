// Charts for print, drawn by gnuplot. Series differ in marker as well as in colour, and the colours are
// Okabe and Ito's, so that they can be told apart in grey and with any colour blindness.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace coppice::report {

struct Chart {
  struct Axis {
    std::string label;
    bool logarithmic = false;
    // Where a limit is not given, the data sets it.
    std::optional<double> low;
    std::optional<double> high;
  };
  struct Point {
    double x;
    double y;
    double low = y;  // of a kLine's band
    double high = y;
  };
  enum class Mark { kCurve, kDashedCurve, kLine, kLevel, kDots, kHollowDots, kGuide, kNote };
  struct Series {
    std::string name;             // in the legend, unless empty
    std::optional<size_t> style;  // none: grey
    Mark mark;
    std::vector<Point> points;  // none for an entry that only explains a mark
  };

  std::string caption;  // for the report
  Axis x;
  Axis y;
  std::vector<Series> series;
  bool square = false;
  std::string title;
};

// Throws UsageError unless the path ends in .svg, .pdf or .png.
std::string chart_format(const std::string& path);

// The bytes of a file in that format.
std::string render(Chart chart, const std::string& format);

}  // namespace coppice::report
