#pragma once

#include <opencv2/core/mat.hpp>

#include "core/error.h"

namespace hairline {

/// Reads a label as a mask, 255 on cracks and 0 elsewhere. A `.txt` file holds YOLO polygons. Any other is an image of
/// the photo's `size` with cracks light on black: a pixel is crack from half of the image's highest value up, so masks
/// of 0 and 1, of 0 and 255 and of one colour all read alike.
cv::Mat1b read_mask(const fs::path& file, cv::Size size);

/// Each polygon of a label, or the outline of each connected part of a mask.
std::vector<std::vector<cv::Point2f>> read_outlines(const fs::path& file, cv::Size size);

}  // namespace hairline
