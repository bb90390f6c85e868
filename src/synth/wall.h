#pragma once

#include <opencv2/core/mat.hpp>

#include "core/random.h"
#include "synth/section.h"
#include "synth/stroke.h"

namespace hairline {

/// A crack on a wall, in millimetres. A stroke's opacity is the share of light that the crack swallows.
using WallCrack = std::vector<Stroke>;

/// A wall, with x to the right and y down from its top left corner. Its concrete is made up piece by piece as it is
/// looked at, so a wall of any size takes little memory and never repeats.
struct Wall {
  cv::Size2d size_mm;
  double mm_per_texel = 1;
  uint64_t seed = 0;
  cv::Mat1f stains;               ///< At a 32nd of the texels.
  cv::Mat1f raggedness;           ///< By what share the stones push a crack's edge outwards; repeats in mirror image.
  std::vector<cv::Mat3b> photos;  ///< Real concrete to lay edge to edge in place of the made-up one.
  Section section;
  std::vector<WallCrack> cracks;
  std::vector<Stroke> shades;  ///< Streaks and shadows, in millimetres.
  bool lime_filled = false;    ///< Whether the cracks are white with efflorescence instead of dark.
  cv::Rect2d marker_mm;        ///< The black square of an ArUco marker; empty for none.
};

/// A flat wall with no cracks yet, at the detail that `mm_per_px` can show.
Wall make_wall(cv::Size2d size_mm, double mm_per_px, Random& random);

/// The bare concrete of some texels, with its stains, air holes and formwork lines.
cv::Mat3b texture_of(const Wall& wall, cv::Rect texels);

/// A line for a crack of about `width_mm`, whose width and darkness drift along it.
Stroke wall_crack(cv::Point2f from, cv::Point2f to, float width_mm, double mm_per_px, Random& random);

/// Spreads cracks that do not touch over the wall, from the narrowest width to the widest. Some taper or branch.
void add_cracks(Wall& wall, int count, double narrowest_mm, double widest_mm, Random& random);

/// What a perfect inspection would report.
struct CrackTruth {
  double length_mm = 0;
  double width_mm = 0;      ///< The median.
  double width_max_mm = 0;  ///< The highest median over 80 texels or four widths of any branch.
  cv::Point2f widest_at;
};

CrackTruth truth_of(const Wall& wall, const WallCrack& crack);

}  // namespace hairline
