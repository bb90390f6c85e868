#pragma once

#include "runtime/model.h"
#include "train/torch_network.h"
#include "zoo/architectures.h"

/// What joins Faster R-CNN's two graphs. `outputs` are those of the first.
namespace hairline {

using Rects = std::vector<cv::Rect2f>;

/// Offsets are scaled so that their spread is near 1.
inline const cv::Vec4f kProposalScale(1, 1, 1, 1);
inline const cv::Vec4f kRegionScale(10, 10, 5, 5);

/// Squares of 32 to 512 pixels, each also twice as wide as high and the reverse.
std::vector<cv::Size2f> proposal_anchors();

Rects anchor_boxes(const ModelInfo& info, cv::Size input);

/// For each photo and anchor, a row of objectness and four offsets.
at::Tensor proposal_logits(const std::vector<at::Tensor>& outputs);

/// The regions worth a closer look, from one photo's `logits`.
Rects propose(const Rects& anchors, const at::Tensor& logits, cv::Size input);

/// RoIAlign, from the level that suits each region's size, and then the second stage: a row for each region.
at::Tensor classify(const Architecture& architecture, const Tensors& weights, const std::vector<at::Tensor>& outputs,
                    int photo, const Rects& regions, cv::Size input);

/// The boxes in one photo, as `Head::kList` lays them out.
cv::Mat1f two_stage_boxes(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input);

}  // namespace hairline
