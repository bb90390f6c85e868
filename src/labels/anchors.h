#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace hairline {

/// `count` typical box sizes, smallest first: k-means with the distance 1 - IoU, the best of several seeded starts.
std::vector<cv::Size2f> fit_anchors(const std::vector<cv::Size2f>& boxes, int count);

/// The mean IoU of each box with the anchor nearest to it in shape.
double anchor_fit(const std::vector<cv::Size2f>& boxes, const std::vector<cv::Size2f>& anchors);

}  // namespace hairline
