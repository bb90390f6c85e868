#pragma once

#include "runtime/model.h"

namespace hairline {

/// Opens a shipped model, `default` (INT8), `default-f32` or `improved-yolov4`, or a model file. On a GPU, `default` is
/// in floats.
Model load_model(const std::string& name_or_file, Device device = {});

/// Gives a box model the built-in one, to find the centrelines inside its boxes.
Model with_tracer(Model model, Device device = {});

}  // namespace hairline
