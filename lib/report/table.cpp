#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/stop.h"
#include "core/text.h"

namespace coppice::report {
namespace {

std::string json_text(const Row& value) {
  if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
  if (value.is_number_unsigned()) return fmt::to_string(value.get<uint64_t>());
  if (value.is_number_integer()) return fmt::to_string(value.get<int64_t>());
  return value.dump();
}

std::string csv_field(const Row& value) {
  if (value.is_null()) return "";
  std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
  std::erase(text, '\0');
  // A spreadsheet would run such text as a formula.
  if (value.is_string() && text.substr(0, 1).find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (std::ranges::none_of(text, [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; }))
    return text;
  std::string quoted(text.size() + std::ranges::count(text, '"') + 2, '"');
  char* next = &quoted[1];
  for (const char c : text) {
    *next = c;
    next += c == '"' ? 2 : 1;
  }
  return quoted;
}

template <class Visit>
void for_each_part(std::string_view parts, const Visit& visit) {
  for (size_t i = 0; !parts.empty(); ++i) {
    const std::string_view part = parts.substr(0, parts.find('\0'));
    visit(i, part);
    parts.remove_prefix(part.size() + 1);
  }
}

size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Row plain_number(double value) {
  return value == std::floor(value) && std::abs(value) < 0x1p53 ? Row(static_cast<int64_t>(value))
                                                                : Row(value);
}

Row raw_json(std::string_view text) { return Row::binary({text.begin(), text.end()}); }

std::string plain_cell(const Row& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return one_line(value.get_ref<const std::string&>());
  if (!value.is_number_float()) return json_text(value);
  const auto number = value.get<double>();
  return std::abs(number) >= 1 || number == 0 ? fmt::format("{:.2f}", number) : fmt::format("{:.3g}", number);
}

std::vector<std::string> columns_of(std::span<const Row> rows) {
  std::vector<std::string> columns;
  for (const Row& row : rows) {
    for (const auto& item : row.items()) {
      if (!std::ranges::contains(columns, item.key())) columns.push_back(item.key());
    }
  }
  return columns;
}

TableWriter::Line TableWriter::prepare(const Row& row) const {
  Line line;
  const auto& items = row.get_ref<const Row::object_t&>();
  if (format_ == "jsonl") {
    for (const auto& [key, value] : items) (((line.cells += ",\"") += key) += "\":") += json_text(value);
    line.cells.replace(0, 1, "{") += "}\n";
    return line;
  }
  const auto cell = format_ == "csv" ? csv_field : plain_cell;
  for (const auto& [key, value] : items) {
    ((line.keys += value.is_string() ? 'l' : 'r') += key) += '\0';
    (line.cells += cell(value)) += '\0';
  }
  line.cells.shrink_to_fit();
  return line;
}

std::vector<size_t> TableWriter::place_columns(std::string_view keys) {
  std::vector<size_t> places;
  for_each_part(keys, [&](size_t /*i*/, std::string_view part) {
    const std::string_view key = part.substr(1);
    places.push_back(std::ranges::find(columns_, key, &Column::key) - columns_.begin());
    if (places.back() == columns_.size()) columns_.push_back({std::string(key), false, key.size()});
    if (part[0] == 'l') columns_[places.back()].is_text = true;
  });
  return places;
}

void TableWriter::add(Line line) {
  if (format_ == "jsonl") {
    pending_ += line.cells;
    return;
  }
  const auto [layout, is_new] = layouts_.try_emplace(line.keys);
  if (is_new) layout->second = place_columns(line.keys);
  const Kept& kept = kept_.emplace_back(Kept{&layout->second, std::move(line.cells)});
  if (format_ != "table") return;
  for_each_part(kept.cells, [&](size_t i, std::string_view cell) {
    size_t& width = columns_[(*kept.columns)[i]].width;
    if (cell.size() > width) width = std::max(width, letters_in(cell));
  });
}

// In a table, text is to the left and numbers to the right.
void TableWriter::append_row(std::span<const std::string_view> cells) {
  const bool csv = format_ == "csv";
  for (size_t i = 0; i < cells.size(); ++i) {
    if (csv) {
      (pending_ += i == 0 ? "" : ",") += cells[i];
      continue;
    }
    const size_t padding = columns_[i].width - letters_in(cells[i]);
    pending_.append(columns_[i].is_text ? 0 : padding, ' ')
        .append(cells[i])
        .append(columns_[i].is_text ? padding + 2 : 2, ' ');
  }
  if (!csv) pending_.erase(pending_.find_last_not_of(' ') + 1);
  pending_ += '\n';
}

void TableWriter::flush() {
  throw_if_stopped();
  if (!pending_.empty()) write_(pending_);
  pending_.clear();
}

void TableWriter::finish() {
  std::vector<std::string_view> cells;
  cells.reserve(columns_.size());
  for (const Column& column : columns_) cells.emplace_back(column.key);
  if (!kept_.empty()) append_row(cells);
  for (const Kept& kept : kept_) {
    std::ranges::fill(cells, format_ == "csv" ? "" : "-");
    for_each_part(kept.cells, [&](size_t i, std::string_view cell) { cells[(*kept.columns)[i]] = cell; });
    append_row(cells);
    if (pending_.size() >= 1 << 16) flush();
  }
  flush();
}

std::string format_rows(std::span<const Row> rows, const std::string& format) {
  std::string text;
  TableWriter writer(format, [&](std::string_view part) { text += part; });
  for (const Row& row : rows) writer.add(writer.prepare(row));
  writer.finish();
  return text;
}

}  // namespace coppice::report
