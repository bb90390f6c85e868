#pragma once

#include "runtime/model.h"
#include "train/torch_network.h"
#include "zoo/architectures.h"

/// What joins Faster R-CNN's two graphs. `outputs` are those of the first.
namespace hairline {

/// Squares of 32 to 512 pixels, each also twice as wide as high and the reverse.
std::vector<cv::Size2f> proposal_anchors();

/// The loss of the proposals plus that of the regions, each over a random sample.
at::Tensor two_stage_loss(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input,
                          const std::vector<std::vector<Box>>& truth, Random random);

/// The boxes in one photo, as `Head::kList` lays them out.
cv::Mat1f two_stage_boxes(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input);

}  // namespace hairline
