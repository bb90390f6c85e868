#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/crack.h"

namespace hairline {

/// A crack's mean dip across one stretch of it, in pixels.
struct Dip {
  float area;    ///< The light that it swallows: the width of a black crack, whatever the blur.
  float stain;   ///< What a window a few pixels broader adds to the area: a stain or a shadow along the crack.
  float spread;  ///< Its area over its depth, which grows as a crack opens but not as its inside darkens.
};

struct DipPair {
  Dip first;
  Dip second;
  double contrast;  ///< The second picture's over the first's, which the dips allow for.
};

/// Two pictures of the same concrete, on one grid of pixels.
struct PicturePair {
  cv::Mat3b first;
  cv::Mat3b second;
  cv::Mat1b valid;      ///< Where both have pixels.
  double coarsest = 1;  ///< The larger of their own pixels, on that grid.
};

/// The dips along `line`, which lies within `slack` pixels of a crack about `width` wide in both pictures.
///
/// Exposure, glare and a camera's tone curve change a thin crack's reading by a pixel or more, as they change the
/// contrast of everything. The grain of the concrete beside the crack has not changed, so the two pictures are first
/// brought to the contrast at which that grain looks alike. Empty where there is too little grain, or no dark line.
std::optional<DipPair> compare_dips(const PicturePair& pictures, const Polyline& line, double width, int slack);

}  // namespace hairline
