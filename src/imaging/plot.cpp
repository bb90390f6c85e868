#include "imaging/plot.h"

#include <algorithm>
#include <array>
#include <format>

#include "core/text.h"

namespace hairline {
namespace {

constexpr int kWidth = 420;
constexpr int kHeight = 300;  // Without the legend, which hangs below.
constexpr int kLegendLine = 16;
constexpr size_t kColumns = 3;
constexpr double kLeft = 60;
constexpr double kRight = kWidth - 30;
constexpr double kTop = 40;
constexpr double kBottom = kHeight - 50;
constexpr std::array kColours = {"#1461b0", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                 "#56b4e9", "#222222", "#7f3fbf", "#8c564b", "#999999"};

struct Axis {
  std::vector<double> ticks;
  bool logarithmic = false;

  [[nodiscard]] double share(double value) const {
    return logarithmic ? std::log(value / ticks.front()) / std::log(ticks.back() / ticks.front())
                       : value / ticks.back();
  }
};

/// From zero to a round number, in round steps.
Axis linear_axis(double highest) {
  highest = highest > 1e-300 ? highest : 1;
  const double power = std::pow(10, std::floor(std::log10(highest / 5)));
  const double ratio = highest / 5 / power;
  const double step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
  Axis axis;
  for (int i = 0; i <= cvCeil(highest / step); ++i) axis.ticks.push_back(i * step);
  return axis;
}

Axis log_axis(double lowest, double highest) {
  const int first = cvFloor(std::log10(lowest) + 1e-9);
  const int last = std::max(first + 1, cvCeil(std::log10(highest) - 1e-9));
  const int step = (last - first + 5) / 6;
  Axis axis{.logarithmic = true};
  for (int power = first; power < last + step; power += step) axis.ticks.push_back(std::pow(10., power));
  return axis;
}

/// Cuts between letters, not inside one of several bytes.
std::string shortened(std::string_view words, size_t letters) {
  for (size_t i = 0; i < words.size(); ++i) {
    if ((static_cast<uchar>(words[i]) & 0xC0U) != 0x80 && letters-- == 0) return std::string(words.substr(0, i)) + "…";
  }
  return std::string(words);
}

std::string text(double x, double y, std::string_view anchor, std::string_view words, size_t letters = 60) {
  std::string shown = shortened(words, letters);
  std::ranges::replace_if(shown, [](uchar c) { return c < ' '; }, ' ');  // XML cannot hold them, even escaped.
  return std::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escape_markup(shown));
}

std::string draw_bars(const std::vector<Bar>& bars) {
  constexpr double kStart = 150;
  const double highest = std::max(1e-300, std::ranges::max(bars, {}, &Bar::value).value);
  const double pitch = std::min(30., (kBottom + 20 - kTop) / static_cast<double>(bars.size()));
  std::string svg;
  double y = kTop;
  for (const Bar& bar : bars) {
    const double length = (kRight - 25 - kStart) * std::max(0., bar.value) / highest;
    svg += std::format(R"(<rect x="{}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", kStart, y + 0.1 * pitch,
                       length, 0.8 * pitch, kColours[0]);
    svg += text(kStart - 6, y + pitch / 2 + 4, "end", bar.name, 20);
    svg += text(kStart + length + 4, y + pitch / 2 + 4, "start", std::format("{:g}", bar.value));
    y += pitch;
  }
  return svg;
}

std::string stroke(const std::string& path, size_t index, float dot_radius) {
  const bool dashed = index >= kColours.size() && dot_radius == 0;
  return std::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"{}/>)",
      path, kColours[index % kColours.size()], dot_radius > 0 ? 2 * dot_radius : 2,
      dashed ? R"( stroke-dasharray="5 4")" : "");
}

std::string draw_series(std::vector<Series> all, bool log_x) {
  double lowest_x = INFINITY;
  cv::Point2d highest;
  for (Series& series : all) {
    std::erase_if(series.points, [&](cv::Point2d p) { return !std::isfinite(p.x + p.y) || (log_x && p.x <= 0); });
    for (const cv::Point2d point : series.points) {
      lowest_x = std::min(lowest_x, point.x);
      highest = {std::max(highest.x, point.x), std::max(highest.y, point.y)};
    }
  }
  const Axis across = log_x && highest.x > 0 ? log_axis(lowest_x, highest.x) : linear_axis(highest.x);
  const Axis up = linear_axis(highest.y);
  const auto x = [&](double value) { return std::lerp(kLeft, kRight, across.share(value)); };
  const auto y = [&](double value) { return std::lerp(kBottom, kTop, up.share(value)); };

  std::string svg;
  for (const double tick : across.ticks) svg += text(x(tick), kBottom + 18, "middle", std::format("{:g}", tick));
  for (const double tick : up.ticks) {
    svg += text(kLeft - 6, y(tick) + 4, "end", std::format("{:g}", tick));
    svg += std::format(R"(<path d="M{} {:.1f}H{}" stroke="#ddd"/>)", kLeft, y(tick), kRight);
  }
  for (size_t i = 0; i < all.size(); ++i) {
    const auto& [name, points, dot_radius] = all[i];
    std::string path;
    for (const cv::Point2d point : points) {
      path += std::format("{}{:.1f} {:.1f}h0", path.empty() || dot_radius > 0 ? 'M' : 'L', x(point.x), y(point.y));
    }
    svg += stroke(path, i, points.size() == 1 ? std::max(dot_radius, 3.F) : dot_radius);
    if (name.empty()) continue;
    const double line = kHeight + kLegendLine * (static_cast<double>(i) + 0.25);
    svg += stroke(std::format("M{} {}h{}", kLeft, line, dot_radius > 0 ? 0 : 18), i, dot_radius > 0 ? 4 : 0);
    svg += text(kLeft + 26, line + 4, "start", name, 48);
  }
  return svg;
}

std::string draw(const Chart& chart) {
  std::vector<Series> all = chart.series;
  if (!chart.points.empty()) all.push_back({.points = chart.points});
  return text(kWidth / 2., 22, "middle", chart.title) + text(kWidth / 2., kHeight - 12, "middle", chart.x_label) +
         "<g transform=\"rotate(-90)\">" + text(-(kTop + kBottom) / 2, 16, "middle", chart.y_label) + "</g>" +
         (chart.bars.empty() ? draw_series(all, chart.log_x) : draw_bars(chart.bars));
}

}  // namespace

std::string plot_svg(const std::vector<Chart>& charts) {
  std::string body;
  size_t top = 0;
  size_t bottom = 0;
  for (size_t i = 0; i < charts.size(); ++i) {
    if (i % kColumns == 0) top = bottom;
    bottom = std::max(bottom, top + kHeight + kLegendLine * charts[i].series.size());
    body += std::format("\n<g transform=\"translate({} {})\">{}</g>", kWidth * (i % kColumns), top, draw(charts[i]));
  }
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12">)"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>{}\n</svg>\n",
      kWidth * std::min(charts.size(), kColumns), bottom, body);
}

}  // namespace hairline
