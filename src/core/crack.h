#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace hairline {

/// Pixel coordinates have x to the right and y down, and (0, 0) is the centre of the upright photo's first pixel.
using Polyline = std::vector<cv::Point2f>;

double length(const Polyline& line);

/// The unit vector at `angle` radians from the x axis.
inline cv::Point2f heading(float angle) { return {std::cos(angle), std::sin(angle)}; }

/// The unit direction of `line` at a point, taken between the points at least `reach` pixels before and after it.
cv::Point2f tangent(const Polyline& line, size_t index, float reach);

inline cv::Point2f perpendicular(cv::Point2f direction) { return {-direction.y, direction.x}; }

/// A stretch of centreline between two ends or junctions. Branches that meet share that point exactly.
struct Branch {
  Polyline points;
  std::vector<float> radii;  ///< Half the mask's thickness at each point: a guide to the width, not a measurement.
};

/// One connected network of branches.
struct Crack {
  std::vector<Branch> branches;
  float confidence = 1;
};

double length(const Crack& crack);

/// The box around a crack and its mask.
cv::Rect bounds(const Crack& crack, cv::Size photo);

}  // namespace hairline
