#pragma once

#include "train/checkpoint.h"
#include "train/hardware.h"

namespace hairline {

/// A checkpoint's weights as a model that runs on LibTorch, on `hardware` that has been resolved. Validation uses it,
/// as does Faster R-CNN, which has no model file.
Model torch_model(const Checkpoint& checkpoint, const Hardware& hardware);

/// As `load_model`, and also opens a run's weights.safetensors.
Model load_any_model(const std::string& name_or_file, const Hardware& hardware);

}  // namespace hairline
