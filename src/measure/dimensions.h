#pragma once

#include "measure/samples.h"

namespace hairline {

/// A crack's size, in its surface's unit and in the pixels of the photos that it was measured in.
struct Dimensions {
  double length = 0;
  double length_px = 0;
  std::optional<double> width;  ///< The median along the crack. Empty where too little of it could be measured.
  std::optional<double> width_px;
  /// The widest sustained stretch; an upper bound where `width` is empty; empty where every view is too oblique.
  std::optional<double> width_max;
  double uncertainty = 0;      ///< Half the 95 % interval of `width_max`, leaving out the scale's.
  Sample widest;               ///< Where `width_max` is.
  double orientation_deg = 0;  ///< From 0 to 180, anticlockwise from the horizontal.
  double oblique_share = 0;    ///< Of its length, seen too obliquely to give a width.
};

Dimensions dimensions_of(const std::vector<SampleLine>& lines);

}  // namespace hairline
