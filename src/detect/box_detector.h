#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"

namespace hairline {

/// `photo` with its longer side scaled to `side`, as box models see it in training and in use.
cv::Mat3b fit_longer_side(const cv::Mat3b& photo, int side);

/// `image` with grey added at its right and bottom, up to multiples of `stride`.
cv::Mat3b pad_to_stride(const cv::Mat3b& image, int stride);

/// What a box model found in one part of a photo, in the photo's pixels.
struct TileBoxes {
  cv::Rect tile;
  std::vector<Box> boxes;
};

/// A photo about as large as the model's training photos is shown whole. A larger one is cut into tiles of their size
/// that overlap by a fifth or more, so that cracks look as they did in training.
std::vector<TileBoxes> find_boxes(const Model& model, const cv::Mat3b& photo, float least_confidence);

/// Joins the boxes that neighbouring tiles drew around one object, or around its parts. Most confident first.
std::vector<Box> merge_tiles(const std::vector<TileBoxes>& tiles, const BoxSettings& settings);

}  // namespace hairline
