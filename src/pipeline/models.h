#pragma once

#include "runtime/model.h"

namespace hairline {

/// Opens a shipped model, `default` (INT8) or `default-f32`, or a model file. On a GPU, `default` is in floats.
Model load_model(const std::string& name_or_file, Device device = {});

}  // namespace hairline
