#pragma once

#include <ATen/core/Tensor.h>

#include <opencv2/core/mat.hpp>

namespace hairline {

/// Cross-entropy plus Dice over the whole batch. `logits` holds one channel for each pixel of a cell, and `labels` the
/// stacked crops' `PixelLabel`s. Unsure pixels cost nothing, and the body of a wide crack counts for little beside its
/// centreline, so that a crack weighs by its length and hairlines are not drowned out.
at::Tensor crack_loss(const at::Tensor& logits, const cv::Mat1b& labels);

}  // namespace hairline
