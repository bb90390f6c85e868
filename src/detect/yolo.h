#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"

namespace hairline {

/// The box, in the input's pixels, that one anchor's `logits` stand for at `cell` of a level.
cv::Rect2f decode_box(Head head, const float* logits, cv::Point cell, int stride, cv::Size2f anchor);

/// Every box in a network's `outputs` for an input of `size` that has `least` confidence or more.
std::vector<Box> decode_boxes(const ModelInfo& info, const std::vector<cv::Mat>& outputs, cv::Size size, float least);

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

}  // namespace hairline
