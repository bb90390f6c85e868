#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/crack.h"

namespace cv::aruco {
class Dictionary;
}

namespace hairline {

/// The ArUco families that are recognised: 4x4 to 7x7 bits, the original set, and AprilTag 36h11.
const std::vector<cv::aruco::Dictionary>& marker_dictionaries();

/// The four outer corners of each marker's black square, clockwise, the largest marker first.
std::vector<Polyline> find_markers(const cv::Mat3b& photo);

}  // namespace hairline
