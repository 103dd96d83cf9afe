// Rows of named values as text.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::report {

using Row = nlohmann::ordered_json;

// A whole number as an integer, so that it is written without a decimal point.
Row plain_number(double value);

// A value that is JSON already, and is written as it is.
Row raw_json(std::string_view text);

// A value as a table shows it: on one line, rounded, and "-" for null.
std::string plain_cell(const Row& value);

// All the rows' keys, in the order that they first appear.
std::vector<std::string> columns_of(std::span<const Row> rows);

// Writes rows in a format: table, csv or jsonl. The first two must see every row to know their columns,
// and keep each as compact text until then.
class TableWriter {
 public:
  struct Line {
    std::string keys;   // each ended by a zero byte, after a letter for its alignment
    std::string cells;  // each ended by a zero byte; or a whole line of JSON
  };

  TableWriter(std::string format, std::function<void(std::string_view)> write)
      : format_(std::move(format)), write_(std::move(write)) {}

  // On any thread.
  Line prepare(const Row& row) const;

  void add(Line line);
  // Writes whatever need not wait for finish().
  void flush();
  void finish();

 private:
  struct Column {
    std::string key;
    bool is_text = false;
    size_t width = 0;
  };
  struct Kept {
    const std::vector<size_t>* columns;
    std::string cells;
  };

  std::vector<size_t> place_columns(std::string_view keys);
  void append_row(std::span<const std::string_view> cells);

  std::string format_;
  std::function<void(std::string_view)> write_;
  std::vector<Column> columns_;
  std::map<std::string, std::vector<size_t>> layouts_;  // by keys
  std::deque<Kept> kept_;
  std::string pending_;
};

std::string format_rows(std::span<const Row> rows, const std::string& format);

}  // namespace coppice::report
