#pragma once

#include "runtime/engine.h"

namespace hairline {

/// How a map of probabilities becomes cracks.
struct Thresholds {
  float pixel = 0.3F;      ///< The probability from which a pixel is traced.
  float evidence_px = 40;  ///< The least length of a crack, where doubtful stretches count for little.
  float max_gap_px = 36;   ///< The longest break that is bridged.
};

/// What a model file says of itself, in its ONNX metadata.
struct ModelInfo {
  static constexpr int kFormatVersion = 1;

  std::string architecture;
  std::string precision;  ///< "int8" or "f32".
  int cell = 1;           ///< The side of the pixels that one position of the output covers.
  int stride = 1;
  int tile_margin = 0;
  Thresholds thresholds;
  std::string credit;  ///< Whose data it was trained on.

  [[nodiscard]] std::map<std::string, std::string> to_metadata() const;
};

struct Model {
  std::string name;
  std::string fingerprint;  ///< Of the file.
  ModelInfo info;
  std::shared_ptr<const Engine> engine;
};

/// Opens the bytes of a model file. Throws for a file that is no Hairline model or has a newer format.
Model open_model(std::string_view onnx, const std::string& name, Device device = {});

}  // namespace hairline
