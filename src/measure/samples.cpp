#include "measure/samples.h"

#include <opencv2/core.hpp>

#include "core/statistics.h"

namespace hairline {
namespace {

/// Samples with no width count as narrow, so that a pit on a faint hairline is outvoted too.
void find_sustained_widths(SampleLine& line) {
  constexpr float kLeastStretchPx = 80;
  constexpr float kStretchInWidths = 4;
  std::vector<float> along;
  std::vector<float> widths;
  for (const Sample& sample : line) {
    along.push_back(along.empty() ? 0 : along.back() + sample.step_px);
    widths.push_back(sample.width);
  }
  for (size_t i = 0; i < line.size(); ++i) {
    const float half = std::max(kLeastStretchPx, kStretchInWidths * widths[i] / line[i].unit) / 2;
    if (widths[i] == 0 || along.back() < half) continue;
    const float from = std::max(0.F, std::min(along[i] - half, along.back() - 2 * half));
    const auto first = widths.begin() + (std::ranges::lower_bound(along, from) - along.begin());
    const auto last = widths.begin() + (std::ranges::upper_bound(along, from + 2 * half) - along.begin());
    line[i].sustained = median(std::vector(first, last));
  }
}

}  // namespace

std::vector<SampleLine> lay_on_surface(const MeasuredCrack& crack, const Surface& surface, size_t photo) {
  std::vector<SampleLine> lines;
  for (const std::vector<Station>& branch : crack.branches) {
    const Polyline pixels = centreline(branch);
    SampleLine& line = lines.emplace_back();
    line.reserve(branch.size());
    for (size_t i = 0; i < branch.size(); ++i) {
      const auto spot = surface.at(pixels[i]);
      if (!spot) return {};
      const cv::Point2d step = i > 0 ? pixels[i] - pixels[i - 1] : cv::Point2f();
      const cv::Point2d direction = direction_at(pixels, i, branch[i].radius);
      const cv::Vec2d along = spot->stretch * cv::Vec2d(direction);
      const auto unit = static_cast<float>(mm_across(spot->stretch, direction));
      const float counted = spot->off_square_deg <= kMaxOffSquareDeg + 0.01 ? unit : 0;
      line.push_back({.photo = static_cast<uint32_t>(photo),
                      .pixel = pixels[i],
                      .place = spot->point,
                      .step = static_cast<float>(cv::norm(spot->stretch * cv::Vec2d(step))),
                      .step_px = static_cast<float>(cv::norm(step)),
                      .heading = static_cast<float>(std::atan2(along[1], along[0])),
                      .unit = unit,
                      .slack = static_cast<float>(spot->slack),
                      .width = branch[i].width_px.value_or(0) * counted,
                      .mask_width = (2 * branch[i].radius + 1) * counted,
                      .development = crack.development});
    }
    find_sustained_widths(line);
  }
  return lines;
}

}  // namespace hairline
