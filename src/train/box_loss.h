#pragma once

#include <ATen/core/Tensor.h>

#include "train/box_recipe.h"

namespace hairline {

struct BoxErrors {
  at::Tensor loss;
  at::Tensor iou;  ///< Without a gradient.
};

/// For each row of centre x, centre y, width and height:
///
///     CIoU = 1 - IoU + d^2 / c^2 + alpha v        (Zheng et al., 2020)
///     EIoU = 1 - IoU + d^2 / c^2 + (w - wt)^2 / cw^2 + (h - ht)^2 / ch^2        (Zhang et al., 2022)
///     Focal-EIoU = IoU^0.5 EIoU
///
/// `d` joins the centres, and `c`, `cw` and `ch` are the diagonal and sides of the enclosing box. The weights `alpha`
/// and `IoU^0.5` carry no gradient; the second's would be infinite at an IoU of 0.
BoxErrors box_errors(BoxLoss kind, const at::Tensor& predicted, const at::Tensor& target);

/// Binary cross-entropy for each logit, times |target - probability|^gamma where `focal_gamma` is above 0.
at::Tensor cross_entropy(const at::Tensor& logits, const at::Tensor& targets, double focal_gamma);

/// The levels' outputs as floats of [photo, slot, `depth`], in the order of `list_slots`.
at::Tensor by_slot(at::TensorList levels, int depth);

/// Rows of `depth` floats as a tensor beside `like`.
at::Tensor rows_like(const at::Tensor& like, const std::vector<float>& values, int depth);

/// Five times the box loss, plus objectness and class, over the number of slots that hold an object.
at::Tensor yolo_loss(const ModelInfo& info, const LossSettings& settings, const std::vector<at::Tensor>& outputs,
                     cv::Size input, const std::vector<std::vector<Box>>& truth);

}  // namespace hairline
