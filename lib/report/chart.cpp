#include "report/chart.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <filesystem>

#include "core/errors.h"
#include "core/stop.h"
#include "core/text.h"
#include "report/gnuplot.h"

namespace coppice::report {
namespace {

using Mark = Chart::Mark;

constexpr std::array kColours{"0072b2", "d55e00", "009e73", "000000", "cc79a7", "e69f00", "56b4e9"};
// gnuplot's filled circle, triangle, square, inverted triangle, diamond and pentagon. One less is hollow.
constexpr std::array kMarkers{7, 9, 5, 11, 13, 15};

// Every byte is escaped, so that none can end the string or start a command.
std::string literal(std::string_view text) {
  std::string escaped = "\"";
  for (const char byte : one_line(text)) escaped += fmt::format("\\{:03o}", static_cast<uint8_t>(byte));
  return escaped + "\" noenhanced";
}

std::string shortened(const std::string& name) {
  constexpr size_t kHalf = 30;
  return name.size() <= 2 * kHalf
             ? name
             : valid_utf8(name.substr(0, kHalf)) + "…" + valid_utf8(name.substr(name.size() - kHalf));
}

// Limits are always given, since gnuplot refuses to choose them for a single value.
std::string axis_settings(char name, const Chart::Axis& axis, const Chart& chart) {
  double low = kForever;
  double high = -kForever;
  bool whole = true;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      low = std::min(low, name == 'x' ? point.x : point.low);
      high = std::max(high, name == 'x' ? point.x : point.high);
      whole = whole && point.x == std::floor(point.x);
    }
  }
  std::string text = fmt::format("set {}label {}\n", name, literal(axis.label));
  if (axis.logarithmic) {
    low = std::pow(10, std::floor(std::log10(low)));
    high = std::max(1.15 * high, 10 * low);
    text += fmt::format("set logscale {0}\nset format {0} '10^{{%L}}'\n", name);
    // A short range has too few powers of ten to read it by.
    if (high < 100 * low)
      text += fmt::format("set format {0} '%g'\nset {0}tics add ({1:g}, {2:g}, {3:g}, {4:g})\n", name,
                          2 * low, 5 * low, 20 * low, 50 * low);
  } else {
    if (name == 'x' && whole && high - low < 8) text += "set xtics 1\n";
    const double margin = high > low ? 0.04 * (high - low) : 0.5;
    low -= margin;
    high += margin;
  }
  return text + fmt::format("set {}range [{}:{}]\n", name, axis.low.value_or(low), axis.high.value_or(high));
}

std::string plot_clause(const Chart::Series& series, size_t index) {
  const size_t style = series.style.value_or(0);
  const std::string_view colour = series.style ? kColours[style % kColours.size()] : "666666";
  const int marker = kMarkers[style % kMarkers.size()];
  const std::string data = series.points.empty() ? "keyentry" : fmt::format("$data{} using 1:2", index);
  const std::string title = series.name.empty() ? "notitle" : "title " + literal(series.name);
  const auto with = [&](const std::string& how) {
    return fmt::format("{} with {} lc rgb '#{}' {}", data, how, colour, title);
  };
  // Markers along a curve are spaced differently for each style, so that equal curves all show.
  const auto curve = [&](int dashes, int point) {
    return with(series.style ? fmt::format("linespoints lw 1.8 dt {} pt {} ps 0.7 pi {}", dashes, point,
                                           41 + 6 * (style % 6))
                             : fmt::format("lines lw 1.8 dt {}", dashes));
  };
  switch (series.mark) {
    case Mark::kCurve:
      return curve(1, marker);
    case Mark::kDashedCurve:
      return curve(2, marker - 1);
    case Mark::kLevel:
    case Mark::kLine: {
      const std::string band =
          series.points.size() > 1
              ? fmt::format(
                    "$data{} using 1:3:4 with filledcurves fs transparent solid 0.18 noborder lc rgb '#{}' "
                    "notitle, ",
                    index, colour)
              : fmt::format("$data{} using 1:2:3:4 with yerrorbars ps 0 lc rgb '#{}' notitle, ", index,
                            colour);
      return band +
             with(fmt::format("linespoints lw 1.8 dt {} pt {} ps 0.7 pi {}",
                              series.mark == Mark::kLevel ? 2 : 1, marker, series.points.size() / 25 + 1));
    }
    case Mark::kDots:
      return with(fmt::format("points pt {} ps 0.45", marker));
    case Mark::kHollowDots:
      return with(fmt::format("points pt {} ps 0.7", marker - 1));
    case Mark::kNote:
      return with("points ps 0");
    case Mark::kGuide:
      break;
  }
  return with("lines lw 1 dt 3");
}

std::string script(const Chart& chart, const std::string& format) {
  // In points: one column of a paper, or a little more, with the legend below.
  const auto entries =
      std::ranges::count_if(chart.series, [](const auto& series) { return !series.name.empty(); });
  const int width = 520;
  const double height = (chart.square ? 410 : 320) + 17 * static_cast<double>(entries);
  std::string text = "set encoding utf8\n";
  text +=
      format == "svg"
          ? fmt::format("set terminal svg size {},{} fixed font 'Helvetica,13' background 'white'\n", width,
                        height)
      : format == "pdf"
          ? fmt::format("set terminal pdfcairo size {}in,{}in font 'Helvetica,14'\n", width / 100.0,
                        height / 100)
          : fmt::format(
                "set terminal pngcairo size {},{} font 'Helvetica,10' fontscale 3 linewidth 3 pointscale 4\n",
                3 * width, 3 * height);
  text +=
      "set border 3\nset tics nomirror out scale 0.6, 0.3\nset grid lt 1 lw 0.5 lc rgb '#dddddd'\nset clip "
      "two\n"
      "set key below left vertical maxcols 1 Left reverse samplen 3 spacing 1\n";
  text += fmt::format("set bmargin {}\nset rmargin 2\nset key at screen 0.1, screen 0.01 left bottom\n",
                      4 + entries);
  if (!chart.title.empty()) text += fmt::format("set title {}\n", literal(chart.title));
  if (chart.square) text += "set size square\n";
  text += axis_settings('x', chart.x, chart) + axis_settings('y', chart.y, chart);
  std::vector<std::string> clauses;
  for (size_t i = 0; i < chart.series.size(); ++i) {
    text += fmt::format("$data{} << END\n", i);
    for (const auto& [x, y, low, high] : chart.series[i].points)
      text += fmt::format("{:.7g} {:.7g} {:.7g} {:.7g}\n", x, y, low, high);
    text += "END\n";
    clauses.push_back(plot_clause(chart.series[i], i));
  }
  return text + fmt::format("plot {}\n", fmt::join(clauses, ", "));
}

}  // namespace

std::string chart_format(const std::string& path) {
  const std::string extension = boost::to_lower_copy(std::filesystem::path(path).extension().string());
  if (extension.empty()) return "svg";
  if (extension == ".svg" || extension == ".pdf" || extension == ".png") return extension.substr(1);
  throw UsageError("--plot {}: the extension is not one of .svg .pdf .png", path);
}

std::string render(Chart chart, const std::string& format) {
  std::vector<std::string*> labels{&chart.x.label, &chart.y.label};
  if (!chart.title.empty()) labels.push_back(&chart.title);
  for (Chart::Series& series : chart.series) {
    if (!series.name.empty()) labels.push_back(&series.name);
  }
  for (std::string* label : labels) *label = shortened(*label);
  if (format != "svg") return run_gnuplot(script(chart, format));

  // gnuplot lets some markup through into SVG, so it draws stand-ins, which no escaped text can hold.
  const auto stand_in = [](size_t i) { return fmt::format("label\"{}\"", i); };
  std::vector<std::string> texts;
  texts.reserve(labels.size());
  for (std::string* label : labels)
    texts.push_back(markup_text(std::exchange(*label, stand_in(texts.size()))));
  std::string svg = run_gnuplot(script(chart, format));
  for (size_t i = 0; i < texts.size(); ++i) boost::replace_all(svg, stand_in(i), texts[i]);
  return svg;
}

}  // namespace coppice::report
