#pragma once

#include "camera/surface.h"
#include "measure/stations.h"

namespace hairline {

/// A station laid on its surface. Sizes are in the surface's unit, and a width of 0 is unknown.
struct Sample {
  uint32_t photo = 0;
  cv::Point2f pixel;
  cv::Vec3f place;
  float step = 0;  ///< From the sample before it in its line.
  float step_px = 0;
  float heading = 0;  ///< Along the surface, in radians from its x axis towards its y.
  float unit = 1;     ///< The size of one pixel across the crack.
  float slack = 0;
  float width = 0;
  float sustained = 0;   ///< The median width over a stretch around it that is too long for a chip or a pit to set.
  float mask_width = 0;  ///< 0 where the view is too oblique to give any width.
  float spread = 0;      ///< Half the 95 % range of `sustained` among the photos that show this place.
  Development development;
};

using SampleLine = std::vector<Sample>;

/// Views further off square than this give no width: the crack's own wall hides its opening.
inline constexpr double kMaxOffSquareDeg = 45;

/// A line for each branch. Empty where part of the crack lies outside what the surface covers.
std::vector<SampleLine> lay_on_surface(const MeasuredCrack& crack, const Surface& surface, size_t photo = 0);

}  // namespace hairline
