// Rows of named values as text.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::report {

using Row = nlohmann::ordered_json;

// A whole number as an integer, so that it is written without a decimal point.
Row plain_number(double value);

// A value as a table shows it: on one line, rounded, and "-" for null.
std::string plain_cell(const Row& value);

// All the rows' keys, in the order that they first appear.
std::vector<std::string> columns_of(std::span<const Row> rows);

// `format` is table, csv or jsonl.
std::string format_rows(std::span<const Row> rows, std::string_view format);

}  // namespace coppice::report
