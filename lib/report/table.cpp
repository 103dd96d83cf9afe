#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "core/text.h"

namespace coppice::report {
namespace {

std::string csv_field(const Row& value) {
  if (value.is_null()) return "";
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  // A spreadsheet would run such text as a formula.
  if (value.is_string() && text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string csv(std::span<const Row> rows) {
  const std::vector<std::string> columns = columns_of(rows);
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Row& row : rows) {
    for (const std::string& column : columns) text += csv_field(row.value(column, Row())) + ',';
    text.back() = '\n';
  }
  return text;
}

// Text to the left and numbers to the right. Traces are too long for a table.
std::string table(std::span<const Row> rows) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const std::string& column : columns_of(rows)) {
    if (column == "trace") continue;
    std::vector<std::string> cells{column};
    for (const Row& row : rows) cells.push_back(plain_cell(row.value(column, Row())));
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool is_text = std::ranges::any_of(
        rows, [&](const Row& row) { return row.contains(column) && row[column].is_string(); });
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i] +=
          is_text ? fmt::format("{:<{}}  ", cells[i], width) : fmt::format("{:>{}}  ", cells[i], width);
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

}  // namespace

std::vector<std::string> columns_of(std::span<const Row> rows) {
  std::vector<std::string> columns;
  for (const Row& row : rows) {
    for (const auto& item : row.items()) {
      if (std::ranges::count(columns, item.key()) == 0) columns.push_back(item.key());
    }
  }
  return columns;
}

std::string plain_cell(const Row& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return one_line(value.get<std::string>());
  if (!value.is_number_float()) return value.dump();
  const auto number = value.get<double>();
  return std::abs(number) >= 1 || number == 0 ? fmt::format("{:.2f}", number) : fmt::format("{:.3g}", number);
}

Row plain_number(double value) {
  return value == std::floor(value) && std::abs(value) < 0x1p53 ? Row(static_cast<int64_t>(value))
                                                                : Row(value);
}

std::string format_rows(std::span<const Row> rows, std::string_view format) {
  if (rows.empty()) return "";
  if (format == "table") return table(rows);
  if (format == "csv") return csv(rows);
  std::string text;
  for (const Row& row : rows) text += row.dump() + '\n';
  return text;
}

}  // namespace coppice::report
