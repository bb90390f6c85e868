#pragma once

#include "measure/samples.h"

namespace hairline {

/// A crack as one photo shows it, in the frame of the photo's face.
struct CrackView {
  std::vector<SampleLine> lines;
  double softness = 1;    ///< How many times more blurred than a sharp one its photo is.
  double edge_share = 0;  ///< Of its length, at the edge of its photo, where the crack may be cut off lengthwise.
};

struct MergedCrack {
  std::vector<size_t> views;
  std::vector<SampleLine> lines;
};

/// Joins the views that run along each other into one crack. The sharpest, closest view of each stretch gives its
/// course. Its width is the median of the views that are nearly as good, and their spread is kept.
std::vector<MergedCrack> merge_views(std::vector<CrackView> views);

}  // namespace hairline
