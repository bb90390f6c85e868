#include "imaging/plot.h"

#include <algorithm>
#include <format>

namespace hairline {
namespace {

constexpr int kWidth = 420;
constexpr int kHeight = 300;

/// An axis from zero to a round number, in round steps.
struct Axis {
  double step;
  int steps;

  explicit Axis(double highest) {
    highest = highest > 0 ? highest : 1;
    const double power = std::pow(10, std::floor(std::log10(highest / 5)));
    const double ratio = highest / 5 / power;
    step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
    steps = static_cast<int>(std::ceil(highest / step));
  }
  [[nodiscard]] double share(double value) const { return value / (step * steps); }
};

std::string draw(const Chart& chart) {
  cv::Point2d highest;
  for (const cv::Point2d point : chart.points) highest = {std::max(highest.x, point.x), std::max(highest.y, point.y)};
  const Axis across(highest.x);
  const Axis up(highest.y);
  const auto x = [&](double value) { return 60 + (kWidth - 90) * across.share(value); };
  const auto y = [&](double value) { return kHeight - 50 - (kHeight - 90) * up.share(value); };
  const auto label = [](double left, double top, std::string_view anchor, std::string_view text) {
    return std::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", left, top, anchor, text);
  };

  std::string svg =
      label(kWidth / 2., 22, "middle", chart.title) + label(kWidth / 2., kHeight - 10, "middle", chart.x_label);
  for (int i = 0; i <= across.steps; ++i) {
    svg += label(x(i * across.step), y(0) + 18, "middle", std::format("{:g}", i * across.step));
  }
  for (int i = 0; i <= up.steps; ++i) {
    svg += label(x(0) - 6, y(i * up.step) + 4, "end", std::format("{:g}", i * up.step));
    svg += std::format(R"(<path d="M{} {:.1f}H{}" stroke="#ddd"/>)", x(0), y(i * up.step), kWidth - 30);
  }
  svg += R"(<polyline fill="none" stroke="#1461b0" stroke-width="2" stroke-linecap="round" points=")";
  for (const cv::Point2d point : chart.points)
    svg += std::format("{0:.1f},{1:.1f} {0:.1f},{1:.1f} ", x(point.x), y(point.y));
  return svg + R"("/>)";
}

}  // namespace

std::string plot_svg(const std::vector<Chart>& charts) {
  std::string svg = std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12">)"
      R"(<rect width="100%" height="100%" fill="white"/>)",
      kWidth * charts.size(), kHeight);
  for (size_t i = 0; i < charts.size(); ++i) {
    svg += std::format("\n<g transform=\"translate({})\">{}</g>", kWidth * i, draw(charts[i]));
  }
  return svg + "\n</svg>\n";
}

}  // namespace hairline
