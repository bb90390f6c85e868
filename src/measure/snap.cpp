#include "measure/snap.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/statistics.h"
#include "imaging/sample.h"
#include "imaging/trace.h"

namespace hairline {
namespace {

/// The darkest course between two clicks that advances a pixel at each step, by dynamic programming over the strip
/// between them. Its ends may lie a little to the side of the clicks.
Polyline darkest_course(const cv::Mat3b& photo, cv::Point2f from, cv::Point2f to) {
  constexpr int kSteepest = 3;        // Pixels sideways in one step.
  constexpr float kTurnCost = 0.02F;  // For each pixel sideways, as a share of the concrete's brightness.
  constexpr float kClickErrorPx = 8;
  constexpr double kStrayCost = 0.2;  // At the strip's edge. It keeps a faint line there from drawing the course away.
  const int steps = cvRound(cv::norm(to - from)) + 1;
  const int reach = std::min(100, 12 + steps / 4);
  const cv::Point2f along = (to - from) / (steps - 1);
  const auto point_at = [&](int step, int offset) {
    return from + along * step + perpendicular(along) * (offset - reach);
  };
  cv::Mat1f grey(steps, 2 * reach + 1);
  for (int step = 0; step < steps; ++step) {
    for (int offset = 0; offset < grey.cols; ++offset) grey(step, offset) = grey_at(photo, point_at(step, offset));
  }
  // The finer blur finds hairlines, and the coarser the middle of a wide crack. Shading is taken out of both.
  cv::Mat1f fine;
  cv::Mat1f coarse;
  cv::Mat1f around;
  cv::GaussianBlur(grey, fine, {}, 0.8);
  cv::GaussianBlur(grey, coarse, {}, 3);
  cv::blur(grey, around, {41, 41});
  cv::Mat1f cost = (fine + coarse) / (around + 1) / 2;
  for (int offset = 0; offset < cost.cols; ++offset) {
    cost.col(offset) += kStrayCost * std::pow(1. * offset / reach - 1, 2);
    const float miss = std::max(0.F, static_cast<float>(std::abs(offset - reach)) - kClickErrorPx);
    for (const int end : {0, steps - 1}) cost(end, offset) += 0.3F * miss;
  }
  cv::Mat1i came_from(cost.size());
  for (int step = 1; step < steps; ++step) {
    for (int offset = 0; offset < cost.cols; ++offset) {
      float least = INFINITY;
      for (int before = std::max(0, offset - kSteepest); before <= std::min(2 * reach, offset + kSteepest); ++before) {
        const float offer = cost(step - 1, before) + kTurnCost * static_cast<float>(std::abs(before - offset));
        if (offer < least) came_from(step, offset) = before;
        least = std::min(least, offer);
      }
      cost(step, offset) += least;
    }
  }
  Polyline course(steps);
  auto offset = static_cast<int>(std::min_element(cost[steps - 1], cost[steps - 1] + cost.cols) - cost[steps - 1]);
  for (int step = steps - 1; step >= 0; offset = came_from(step--, offset)) course[step] = point_at(step, offset);
  return course;
}

/// Traced as a mask would be, so that its length is defined as every other crack's is.
std::optional<Crack> trace_line(const Polyline& line, cv::Size photo) {
  constexpr double kShortestPx = 10;
  const cv::Rect area = (cv::boundingRect(line) + cv::Size(16, 16) - cv::Point(8, 8)) & cv::Rect({}, photo);
  if (area.empty()) return std::nullopt;
  std::vector<cv::Point> points;
  for (const cv::Point2f point : line) points.push_back(cv::Point(point) - area.tl());
  cv::Mat1b mask(area.size(), 0);
  cv::polylines(mask, points, false, 255, 2);
  Crack whole;
  for (const Crack& part : trace(mask, 1)) {
    for (Branch branch : part.branches) {
      for (cv::Point2f& point : branch.points) point += cv::Point2f(area.tl());
      whole.branches.push_back(std::move(branch));
    }
  }
  return length(whole) < kShortestPx ? std::nullopt : std::optional(whole);
}

Polyline snap(const cv::Mat3b& photo, const Polyline& clicks, cv::Point2f shift = {}) {
  Polyline course;
  for (size_t i = 1; i < clicks.size(); ++i) {
    const cv::Point2f from = course.empty() ? clicks[0] + shift : course.back();
    if (cv::norm(clicks[i] + shift - from) < 3) continue;
    const Polyline part = darkest_course(photo, from, clicks[i] + shift);
    course.insert(course.end(), part.begin(), part.end());
  }
  return course;
}

/// How much darker most of a line is than the concrete `distance` to both sides.
float contrast_of(const cv::Mat3b& photo, const Polyline& line, float distance) {
  std::vector<float> contrasts = {0};
  for (size_t i = 0; i < line.size(); ++i) {
    const cv::Point2f across = perpendicular(direction_at(line, i, distance)) * distance;
    const float beside = std::min(grey_at(photo, line[i] + across), grey_at(photo, line[i] - across));
    contrasts.push_back(1 - (grey_at(photo, line[i]) + 1) / (beside + 1));
  }
  return quantile(contrasts, 0.6);
}

/// The darkest course over sound concrete strings pores and grain together, and looks like a faint line. So a crack
/// must stand out from what the same clicks would find a little to the side.
bool is_open(const cv::Mat3b& photo, const Polyline& clicks, const Polyline& course, const MeasuredCrack& crack) {
  constexpr float kLeastContrast = 0.04F;
  constexpr float kAsidePx = 60;
  std::vector<float> widths = {0};
  for (const std::vector<Station>& branch : crack.branches) {
    for (const Station& station : branch) widths.push_back(station.width_px.value_or(0));
  }
  const float width = quantile(widths, 0.6);
  float by_chance = INFINITY;
  for (const float side : {-1.F, 1.F}) {
    const cv::Point2f shift = perpendicular(tangent(clicks, 0, INFINITY)) * (side * (kAsidePx + 2 * width));
    // Past the photo's edge there is no grain to compare with.
    if (cv::Rect2f({}, cv::Size2f(photo.size())).contains((clicks.front() + clicks.back()) / 2 + shift))
      by_chance = std::min(by_chance, contrast_of(photo, snap(photo, clicks, shift), 4));
  }
  return width > 0 &&
         contrast_of(photo, course, 4 + width) > std::max(kLeastContrast, std::isinf(by_chance) ? 0 : 1.5F * by_chance);
}

}  // namespace

std::optional<MeasuredCrack> measure_clicked(const cv::Mat3b& photo, const Polyline& clicks) {
  const auto as_clicked = trace_line(clicks, photo.size());
  if (!as_clicked) return std::nullopt;
  const Polyline course = snap(photo, clicks);
  if (const auto snapped = course.empty() ? std::nullopt : trace_line(course, photo.size())) {
    if (MeasuredCrack measured = measure_crack(photo, *snapped, true); is_open(photo, clicks, course, measured))
      return measured;
  }
  MeasuredCrack plain = measure_crack(photo, *as_clicked, true);
  for (std::vector<Station>& branch : plain.branches) {
    for (Station& station : branch) station.width_px.reset();
  }
  return plain;
}

}  // namespace hairline
