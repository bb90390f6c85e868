#pragma once

#include <string_view>

#include "graph/weights.h"

namespace hairline::graph {

/// The content of a safetensors file of 32-bit floats.
struct TensorFile {
  Weights arrays;
  std::map<std::string, std::string> metadata;
};

std::string to_safetensors(const TensorFile& file);

/// `origin` names the file in errors.
TensorFile from_safetensors(std::string_view bytes, const std::string& origin);

}  // namespace hairline::graph
