#include "measure/dimensions.h"

#include <complex>
#include <functional>
#include <opencv2/core.hpp>

#include "core/statistics.h"
#include "core/units.h"
#include "measure/profile.h"

namespace hairline {
namespace {

struct Reading {
  cv::Point2f point;
  double along_px;  ///< From the start of its branch.
  double width_px;
  double width;
};

/// The reading whose width is the median.
Reading middle_reading(std::vector<Reading> readings) {
  const auto middle = readings.begin() + std::ssize(readings) / 2;
  std::ranges::nth_element(readings, middle, {}, [](const Reading& r) { return std::pair(r.width, r.along_px); });
  return *middle;
}

/// The highest median over any stretch of a branch that is long against its width. A chip or a pit is shorter than half
/// of such a stretch, so it cannot set the median. Stations with no width are given as 0, and so count as narrow.
std::optional<Reading> widest_stretch(const std::vector<Reading>& branch) {
  constexpr double kLeastStretchPx = 80;
  constexpr double kStretchInWidths = 4;
  const double branch_px = branch.back().along_px;
  std::optional<Reading> widest;
  for (const Reading& centre : branch) {
    const double half = std::max(kLeastStretchPx, kStretchInWidths * centre.width_px) / 2;
    if (centre.width <= (widest ? widest->width : 0) || branch_px < half) continue;
    const double from = std::max(0., std::min(centre.along_px - half, branch_px - 2 * half));
    const Reading typical = middle_reading({std::ranges::lower_bound(branch, from, {}, &Reading::along_px),
                                            std::ranges::upper_bound(branch, from + 2 * half, {}, &Reading::along_px)});
    if (typical.width > (widest ? widest->width : 0)) widest = typical;
  }
  return widest;
}

using Stretch = std::function<std::optional<cv::Matx22d>(cv::Point2d)>;

std::optional<Dimensions> dimensions(const MeasuredCrack& crack, const Stretch& stretch_at, cv::Vec2d horizontal) {
  constexpr double kLeastMeasuredShare = 0.2;
  Dimensions result;
  std::vector<Reading> readings;
  std::vector<Reading> mask_readings;
  std::optional<Reading> widest;
  std::complex<double> doubled_heading;  // Doubling the angle makes a line and its reverse the same.
  for (const std::vector<Station>& branch : crack.branches) {
    const Polyline line = centreline(branch);
    std::vector<Reading> of_branch;
    auto& widths = result.widths.emplace_back(branch.size());
    double along_px = 0;
    for (size_t i = 0; i < branch.size(); ++i) {
      const auto stretch = stretch_at(line[i]);
      if (!stretch) return std::nullopt;
      const cv::Point2d step_px = i > 0 ? line[i] - line[i - 1] : cv::Point2f();
      const cv::Vec2d step = *stretch * cv::Vec2d(step_px);
      along_px += cv::norm(step_px);
      result.length += cv::norm(step);
      doubled_heading += std::polar(cv::norm(step), -2 * std::atan2(step[1], step[0]));
      const double unit = mm_across(*stretch, direction_at(line, i, branch[i].radius));
      const double mask_px = 2 * branch[i].radius + 1;
      mask_readings.push_back({line[i], along_px, mask_px, mask_px * unit});
      const double width_px = branch[i].width_px.value_or(0);
      of_branch.push_back({line[i], along_px, width_px, width_px * unit});
      if (width_px > 0) widths[i] = readings.emplace_back(of_branch.back()).width;
    }
    const auto candidate = widest_stretch(of_branch);
    if (candidate && (!widest || candidate->width > widest->width)) widest = candidate;
  }
  const double angle = degrees(std::arg(doubled_heading) / 2 + std::atan2(horizontal[1], horizontal[0]));
  result.orientation_deg = std::fmod(angle + 360, 180);

  const bool measured =
      static_cast<double>(readings.size()) >= kLeastMeasuredShare * static_cast<double>(mask_readings.size());
  const Reading typical = middle_reading(measured ? readings : mask_readings);
  const Reading peak = widest && widest->width > typical.width ? *widest : typical;
  if (measured) result.width = typical.width;
  result.width_max = peak.width;
  result.widest_at = peak.point;
  result.uncertainty = measured ? width_error_px(peak.width_px) * peak.width / peak.width_px : 0;
  return result;
}

}  // namespace

Dimensions dimensions_in_pixels(const MeasuredCrack& crack) {
  return dimensions(crack, [](cv::Point2d) { return cv::Matx22d::eye(); }, {1, 0}).value_or(Dimensions());
}

std::optional<Dimensions> dimensions_in_mm(const MeasuredCrack& crack, const Scale& scale) {
  const cv::Vec2d horizontal = scale.stretch_at(scale.camera.centre).value_or(cv::Matx22d::eye()) * cv::Vec2d(1, 0);
  auto result = dimensions(crack, [&](cv::Point2d pixel) { return scale.stretch_at(pixel); }, horizontal);
  if (result)
    result->uncertainty = std::hypot(result->uncertainty, result->width_max * scale.error_at(result->widest_at));
  return result;
}

}  // namespace hairline
