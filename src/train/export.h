#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"
#include "train/checkpoint.h"

namespace hairline {

/// The bytes of a model file: in INT8 where `calibration` holds photos, and in floats otherwise.
std::string export_model(const Checkpoint& checkpoint, const Thresholds& thresholds,
                         const std::vector<cv::Mat3b>& calibration = {});

}  // namespace hairline
