#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/boxes.h"
#include "core/crack.h"

namespace hairline {

/// Raises the pixels that a crack covers to at least `value`.
void draw_crack(cv::Mat1b& image, const Crack& crack, uchar value);

/// 255 on the cracks, each as thick as its radii say, and 0 elsewhere.
cv::Mat1b draw_mask(const std::vector<Crack>& cracks, cv::Size size);

/// The photo with each crack's centreline, box, number and confidence.
cv::Mat3b draw_overlay(const cv::Mat3b& photo, const std::vector<Crack>& cracks);

/// Draws each box, with its class and confidence, on `picture` itself, and returns that.
cv::Mat3b draw_boxes(cv::Mat3b picture, const std::vector<Box>& boxes, const std::vector<std::string>& classes);

/// A round structuring element.
cv::Mat1b disc(int radius);

}  // namespace hairline
