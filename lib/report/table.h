// Rows of named values as text.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

namespace coppice::report {

using Row = nlohmann::ordered_json;

// A whole number as an integer, so that it is written without a decimal point.
Row plain_number(double value);

// `format` is table, csv or jsonl. The columns are all the rows' keys.
std::string format_rows(std::span<const Row> rows, std::string_view format);

}  // namespace coppice::report
