#pragma once

#include <opencv2/core/mat.hpp>

#include "core/crack.h"

namespace hairline {

/// Draws each crack's centreline and id on a frame, in a colour that stays with the id.
void draw_tracks(cv::Mat3b& frame, const std::vector<Crack>& cracks, const std::vector<int>& ids);

}  // namespace hairline
