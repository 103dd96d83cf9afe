// Markup for the pictures of boards, on which one unit is one square. Pieces differ in shape as well as
// colour.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace coppice {

inline constexpr std::string_view kPlayerMarkup =
    R"(<circle class="player" cx=".5" cy=".5" r=".36" fill="#56b4e9" stroke="#004c78" stroke-width=".07"/>)";

inline std::string goal_markup(double x, double y) {
  return fmt::format(
      R"(<path class="goal" d="M{} {}m.5 .28l.22 .22l-.22 .22l-.22-.22z" fill="#007a59" stroke="#fff" stroke-width=".04"/>)",
      x, y);
}

// A path over the squares where chosen(x, y), with one rectangle for each run in a row.
template <class Chosen>
std::string cover_squares(int width, int height, std::string_view colour, const Chosen& chosen) {
  std::string path;
  for (int y = 0; y < height; ++y) {
    for (int x = 0, end = 0; x < width; x = ++end) {
      while (end < width && chosen(end, y)) ++end;
      if (end > x) path += fmt::format("M{} {}H{}v1H{}z", x, y, end, x);
    }
  }
  return fmt::format(R"(<path fill="{}" d="{}"/>)", colour, path);
}

}  // namespace coppice
