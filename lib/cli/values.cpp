#include "cli/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "core/errors.h"
#include "core/stop.h"
#include "core/text.h"
#include "nn/model.h"

namespace coppice::cli {
namespace {

template <class T>
std::string shown(const T& value) {
  return fmt::to_string(value);
}

std::string shown(const Range& value) { return to_text(value); }

template <class T>
std::string shown(const std::optional<T>& value) {
  return value ? shown(*value) : "";
}

template <class Target, class T>
Value bounded(Target& target, std::string type, T (*parse)(std::string_view), T least, T most) {
  return {std::move(type),
          [=, &target](const std::string& word) {
            const T value = parse(word);
            if (value < least || value > most) throw UsageError("{} is outside {} to {}", word, least, most);
            target = value;
          },
          [&target] { return shown(target); }};
}

constexpr int kWidest = nn::Model::kMaxSize;

int parse_width(std::string_view word) {
  const int width = parse_count(word);
  if (width % nn::Model::kWidthStep != 0)
    throw UsageError("{} is not a multiple of {}", width, nn::Model::kWidthStep);
  return width;
}

void check_choice(const std::string& word, const std::vector<std::string>& choices) {
  if (!choices.empty() && !std::ranges::contains(choices, word)) {
    throw UsageError("'{}' is not one of {}", word, fmt::join(choices, ", "));
  }
}

}  // namespace

Value number(double& target, double least, double most) {
  return bounded(target, "X", parse_number, least, most);
}
Value number(std::optional<double>& target, double least, double most) {
  return bounded(target, "X", parse_number, least, most);
}
Value count(int& target, int least, int most) { return bounded(target, "N", parse_count, least, most); }
Value count(std::optional<int>& target, int least, int most) {
  return bounded(target, "N", parse_count, least, most);
}
Value count(std::optional<uint64_t>& target) {
  return bounded(target, "N", parse_large_count, uint64_t{0}, ~uint64_t{0});
}
Value size(std::optional<uint64_t>& bytes) {
  return bounded(bytes, "SIZE", parse_bytes, uint64_t{1} << 20, ~uint64_t{0});
}

Value layer_width(int& target) { return bounded(target, "N", parse_width, nn::Model::kWidthStep, kWidest); }
Value layer_width(std::optional<int>& target) {
  return bounded(target, "N", parse_width, nn::Model::kWidthStep, kWidest);
}

Value duration(double& seconds) {
  return {"TIME", [&](const std::string& word) { seconds = parse_seconds(word); },
          [&] { return seconds == kForever ? "" : fmt::format("{}s", seconds); }};
}

Value range(std::optional<Range>& target, int most) {
  return {"N|LO-HI",
          [&target, most](const std::string& word) {
            const Range value = parse_range(word);
            if (value.high > most) throw UsageError("{} is above the limit of {}", word, most);
            target = value;
          },
          [&] { return shown(target); }};
}

Value text(std::string& target, std::string type) {
  return {std::move(type),
          [&](const std::string& word) {
            if (word.empty() || !is_utf8(word)) throw UsageError("the value is empty or is not UTF-8");
            target = word;
          },
          [&] { return target; }};
}

Value path(std::string& target, std::string type) {
  return {std::move(type),
          [&](const std::string& word) {
            if (word.empty()) throw UsageError("the file name is empty");
            target = word;
          },
          [&] { return valid_utf8(target); }};
}

Value choice(std::string& target, const std::vector<std::string>& choices) {
  return {fmt::to_string(fmt::join(choices, "|")),
          [&target, choices](const std::string& word) {
            check_choice(word, choices);
            target = word;
          },
          [&] { return target; }};
}

Value list(std::vector<std::string>& target, const std::vector<std::string>& choices) {
  return {choices.empty() ? "A,B" : fmt::to_string(fmt::join(choices, ",")),
          [&target, choices](const std::string& joined) {
            std::vector<std::string> words;
            for (const std::string& word : boost::split(words, joined, [](char c) { return c == ','; })) {
              check_choice(target.emplace_back(trim(word)), choices);
            }
          },
          [&] { return fmt::to_string(fmt::join(target, ",")); }};
}

}  // namespace coppice::cli
