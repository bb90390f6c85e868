#pragma once

#include "measure/mean_dips.h"

namespace hairline {

/// What is done to light to make a photo of it.
struct Finish {
  float contrast = 0;    ///< From 0 for a plain gamma of 2.2, to 1 for the S-shaped curve of a camera's JPEG.
  float sharpening = 0;  ///< The amount of an unsharp mask.
  float radius_px = 1;   ///< The deviation of that mask.
};

/// Mean square errors, in squared shares of the dips' depth.
struct Misfit {
  double apart = 0;     ///< Of the dips one by one. It shows the tone curve, which sets how depth grows with width.
  double together = 0;  ///< Of their mean, which has the least grain. It shows sharpening.
};

/// Fits the dips as dark slots, each of its own width, seen through one Gaussian blur and then finished in that way.
Misfit fit_slots(const std::vector<MeanDip>& dips, const Finish& finish);

}  // namespace hairline
