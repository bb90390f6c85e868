#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/crack.h"

namespace hairline {

/// A line whose width and opacity vary along it.
struct Stroke {
  Polyline points;
  std::vector<float> widths;
  std::vector<float> opacities;

  static Stroke uniform(Polyline points, float width, float opacity);
  [[nodiscard]] Stroke shifted(cv::Point2f offset) const;
  /// Widths become `width * factor + extra`, and opacities are scaled.
  [[nodiscard]] Stroke widened(float factor, float extra, float opacity_factor = 1) const;
};

struct Covered {
  cv::Point pixel;
  float amount;
};

/// How much of each pixel the strokes cover, times their opacity; overlaps do not add up. Across a stroke the amounts
/// sum to width times opacity, below a pixel too. `softness` is the width of the edge, in pixels. Where given,
/// `raggedness` holds for each pixel the share by which an edge there is pushed outwards.
std::vector<Covered> rasterise(const std::vector<Stroke>& strokes, cv::Size size, float softness = 1,
                               const cv::Mat1f& raggedness = {});

/// Multiplies covered pixels by `factor`, as shade and dirt do.
void shade(cv::Mat3f& image, const std::vector<Covered>& cover, cv::Vec3f factor);

/// Moves covered pixels towards `colour`, as paint does.
void paint(cv::Mat3f& image, const std::vector<Covered>& cover, cv::Vec3f colour);

}  // namespace hairline
