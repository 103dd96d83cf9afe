#include "report/page.h"

#include <fmt/format.h>

#include "core/text.h"
#include "page_parts.h"
#include "report/contents.h"

namespace coppice::report {
namespace {

std::string table_html(const Section& section) {
  const std::vector<std::string> columns = columns_of(section.rows);
  std::string text = fmt::format("<h3>{}</h3>\n<div class=\"wide\"><table>\n<tr>",
                                 section.heading.empty() ? "Totals" : markup_text(section.heading));
  for (const std::string& column : columns) text += fmt::format("<th>{}</th>", markup_text(column));
  for (const Row& row : section.rows) {
    text += "</tr>\n<tr>";
    for (const std::string& column : columns)
      text += fmt::format("<td>{}</td>", markup_text(plain_cell(row.value(column, Row()))));
  }
  return text + "</tr>\n</table></div>\n";
}

std::string figure_html(const Chart& chart) {
  const std::string svg = render(chart, "svg");
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", svg.substr(svg.find("<svg")),
                     markup_text(chart.caption));
}

std::string viewer_html(const Page& page) {
  std::string options;
  std::string templates;
  for (const auto& [picture, moves] : page.plans) {
    options +=
        fmt::format("<option>{}: {}</option>\n", markup_text(picture.title), markup_text(picture.caption));
    templates +=
        fmt::format("<template data-steps=\"{}\" data-seconds=\"{}\" data-moves=\"{}\">{}</template>\n",
                    picture.steps, picture.seconds_per_step, markup_text(moves), picture.svg);
  }
  return fmt::format(R"(<h2>Plans</h2>
<p>{} of the {} results. The arrow keys step through a plan.</p>
<p><select id="choice" aria-label="Result">{}</select></p>
<p id="controls"><button id="back">Back</button> <button id="play">Play</button> <button id="forward">Forward</button>
<input id="slider" type="range" min="0" aria-label="Step"> <output id="position"></output></p>
<div id="stage"></div>
<p id="moves"><span></span><mark></mark><span></span></p>
{}<script>{}</script>
)",
                     page.plans.size(), page.results, options, templates, kViewerScript);
}

}  // namespace

std::string html(const Page& page) {
  std::string text = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Coppice report</title>
<style>{}</style>
</head>
<body>
<h1>Coppice report</h1>
<p>{} results, each replayed by its domain's rules. Brackets hold 95% bootstrap intervals over instances, and over
training seeds where a run has several.</p>
<h2>Tables</h2>
)",
                                 kPageStyle, page.results);
  for (const Section& section : page.sections) text += table_html(section);
  if (!page.charts.empty()) text += "<h2>Plots</h2>\n";
  for (const Chart& chart : page.charts) text += figure_html(chart);
  if (!page.plans.empty()) text += viewer_html(page);
  text += "<h2>Commands</h2>\n<pre>";
  for (const pb::Command& command : page.commands) text += markup_text(command_line(command)) + '\n';
  return text + "</pre>\n</body>\n</html>\n";
}

}  // namespace coppice::report
