#pragma once

#include "labels/labelled_set.h"

namespace hairline {

/// Cuts an outlined object into boxes of about equal length, with no side over `longest_px`, that together cover it.
/// One box around a long, slanting crack would be nearly all sound concrete.
std::vector<cv::Rect2f> chain_of_boxes(const Mark& mark, int longest_px);

}  // namespace hairline
