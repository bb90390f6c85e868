#pragma once

#include <opencv2/core/mat.hpp>

#include "core/crack.h"

namespace hairline {

/// Where a wide crack runs smooth for a while, the network takes it for a cable and lets go. This carries each such end
/// on along the photo's own pixels, for as long as the band keeps its shade and about its width, and at most as far as
/// the crack is long. Returns the stretches added.
Crack follow_wide_ends(const Crack& crack, const cv::Mat3b& photo);

}  // namespace hairline
