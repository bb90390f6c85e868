#pragma once

#include <opencv2/core/mat.hpp>

#include "labels/labelled_set.h"
#include "train/checkpoint.h"

namespace hairline {

enum class Precision : uint8_t { kF32, kF16, kInt8 };
inline std::vector<std::string> precision_names() { return {"f32", "f16", "int8"}; }

/// The bytes of a model file. INT8 takes its ranges from the `calibration` inputs.
std::string export_model(const Checkpoint& checkpoint, Precision precision,
                         const std::vector<cv::Mat3b>& calibration = {});

/// Inputs for calibration, cut from up to 128 of the `photos` as the model would see them.
std::vector<cv::Mat3b> calibration_inputs(const ModelInfo& info, const std::vector<LabelledPhoto>& photos);

/// Where a run keeps its own model of that precision.
fs::path model_file(const fs::path& run, Precision precision);

/// Writes a finished run's model.f32.onnx and model.int8.onnx, whose bytes it returns, and then weights.safetensors.
/// Where it had finished before, only what is missing is written.
std::pair<std::string, std::string> write_models(const Checkpoint& result, const std::vector<cv::Mat3b>& calibration,
                                                 const fs::path& folder);

}  // namespace hairline
