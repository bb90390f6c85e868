#pragma once

#include "train/two_stage.h"

namespace hairline {

/// Faster R-CNN's: the loss of the proposals plus that of the regions, each over a random sample.
at::Tensor two_stage_loss(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input,
                          const std::vector<std::vector<Box>>& truth, Random random);

}  // namespace hairline
