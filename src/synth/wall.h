#pragma once

#include <opencv2/core/mat.hpp>

#include "core/random.h"
#include "synth/stroke.h"

namespace hairline {

/// A crack on a wall, in millimetres. A stroke's opacity is the share of light that the crack swallows.
using WallCrack = std::vector<Stroke>;

/// A flat wall, with x to the right and y down from its top left corner.
struct Wall {
  cv::Size2d size_mm;
  double mm_per_texel = 1;
  cv::Mat3b texture;     ///< Repeats in mirror image beyond the wall's edges.
  cv::Mat1f raggedness;  ///< By what share the stones push a crack's edge outwards, on the same texels.
  std::vector<WallCrack> cracks;
  bool lime_filled = false;  ///< Whether the cracks are white with efflorescence instead of dark.
  cv::Rect2d marker_mm;      ///< The black square of an ArUco marker; empty for none.
};

/// Bare concrete with its stains, air holes and formwork lines, at the detail that `mm_per_px` can show.
Wall make_wall(cv::Size2d size_mm, double mm_per_px, Random& random);

/// Covers a wall with photos of real concrete, edge to edge, each levelled to the same mean colour.
void cover_with(Wall& wall, const std::vector<cv::Mat3b>& photos, Random& random);

/// A line for a crack of about `width_mm`, whose width and darkness drift along it.
Stroke wall_crack(cv::Point2f from, cv::Point2f to, float width_mm, double mm_per_px, Random& random);

/// Spreads cracks that do not touch over the wall, from the narrowest width to the widest. Some taper or branch.
void add_cracks(Wall& wall, int count, double narrowest_mm, double widest_mm, Random& random);

/// What a perfect inspection would report.
struct CrackTruth {
  double length_mm = 0;
  double width_mm = 0;      ///< The median.
  double width_max_mm = 0;  ///< The 95th percentile along the widest branch.
  cv::Point2f widest_at;
};

CrackTruth truth_of(const Wall& wall, const WallCrack& crack);

}  // namespace hairline
