#include "report/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "domains/domain.h"

namespace coppice::report {
namespace {

constexpr double kRestSeconds = 1.5;  // at the end, before the plan starts again

std::string place(const Scene::Pose& pose) { return fmt::format("{:.5g} {:.5g}", pose.x, pose.y); }
std::string angle(const Scene::Pose& pose) { return fmt::format("{:.4g}", pose.degrees); }

// A group around the content, whose transform of this type follows the poses.
std::string transformed(const Scene& scene, std::span<const Scene::Pose> poses, std::string_view type,
                        std::string (*value_of)(const Scene::Pose&), std::string_view content) {
  const std::string first = value_of(poses[0]);
  std::string animation;
  if (std::ranges::any_of(poses, [&](const Scene::Pose& pose) { return value_of(pose) != first; })) {
    const double seconds = scene.steps * scene.seconds_per_step + kRestSeconds;
    std::string times;
    std::string values;
    for (const Scene::Pose& pose : poses) {
      times += fmt::format("{:.7g};", pose.step * scene.seconds_per_step / seconds);
      values += value_of(pose) + ';';
    }
    animation = fmt::format(
        R"(<animateTransform attributeName="transform" type="{}" dur="{:.2f}s" repeatCount="indefinite" keyTimes="{}1" values="{}{}"/>)",
        type, seconds, times, values, value_of(poses.back()));
  } else if (first == "0") {
    return std::string(content);
  }
  return fmt::format(R"svg(<g transform="{}({})">{}{}</g>)svg", type, first, animation, content);
}

std::string caption_of(const pb::Record& record) {
  if (const pb::Solution* solution = stream::solution_of(record)) {
    const std::string cost = solution->has_cost() ? fmt::format(", cost {}", solution->cost()) : "";
    return fmt::format("{}{} ({})", pb::Solution::Status_Name(solution->status()), cost, solution->label());
  }
  if (!record.has_episode()) return "";
  const pb::Episode& episode = record.episode();
  return fmt::format("return {:.6g} in {} steps ({})", episode.return_(), episode.actions_size(),
                     episode.label());
}

}  // namespace

Picture draw(const pb::Record& record) {
  const pb::Instance& instance = *stream::instance_of(record);
  const Domain& domain = find_domain(instance.domain());
  domain.replay(instance.text(), stream::plan_of(record));
  const Scene scene = domain.draw(instance.text(), stream::plan_of(record));
  Picture picture{instance.name(),
                  caption_of(record),
                  "",
                  std::round(scene.width * scene.pixels_per_unit),
                  std::round(scene.height * scene.pixels_per_unit),
                  scene.steps,
                  scene.seconds_per_step};
  picture.svg = fmt::format(
      R"(<svg width="{}" height="{}" viewBox="0 0 {:g} {:g}" role="img"><title>{}</title>{})", picture.width,
      picture.height, scene.width, scene.height, markup_text(picture.title), scene.background);
  for (const Scene::Sprite& sprite : scene.sprites) {
    picture.svg += '\n' + transformed(scene, sprite.poses, "translate", place,
                                      transformed(scene, sprite.poses, "rotate", angle, sprite.markup));
  }
  picture.svg += scene.foreground + "</svg>";
  return picture;
}

void write_gallery(std::span<const Picture> pictures, stream::OutputFile& output) {
  constexpr double kRowWidth = 1200;
  constexpr double kMargin = 16;
  constexpr double kLine = 17;
  constexpr double kLetter = 7.6;  // a generous mean width
  std::vector<std::string> openings;
  double x = kMargin;
  double y = kMargin;
  double right = 2 * kMargin;
  double bottom = 2 * kMargin;
  for (const Picture& picture : pictures) {
    const double text_width =
        kLetter * static_cast<double>(std::max(picture.title.size(), picture.caption.size()));
    const double width = std::ceil(std::max(picture.width, std::min(text_width, kRowWidth)));
    if (x > kMargin && x + width > kRowWidth) {
      x = kMargin;
      y = bottom;
    }
    std::string& opening = openings.emplace_back(fmt::format(
        R"(<text x="{}" y="{}" font-weight="bold">{}</text>)", x, y + 12, markup_text(picture.title)));
    const double top = y + (picture.caption.empty() ? 1 : 2) * kLine + 2;
    if (!picture.caption.empty())
      opening +=
          fmt::format(R"(<text x="{}" y="{}">{}</text>)", x, y + kLine + 12, markup_text(picture.caption));
    opening += fmt::format("\n<g transform=\"translate({} {})\">", x, top);
    x += width + kMargin;
    right = std::max(right, x);
    bottom = std::max(bottom, top + picture.height + kMargin);
  }
  output.write(fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
      right, bottom));
  for (size_t i = 0; i < pictures.size(); ++i) output.write(openings[i] + pictures[i].svg + "</g>\n");
  output.write("</svg>\n");
}

}  // namespace coppice::report
