#pragma once

#include "core/boxes.h"
#include "core/heads.h"
#include "runtime/engine.h"

namespace hairline {

/// How a map of probabilities becomes cracks.
struct Thresholds {
  float pixel = 0.3F;      ///< The probability from which a pixel is traced.
  float evidence_px = 40;  ///< The least length of a crack, where doubtful stretches count for little.
  float max_gap_px = 36;   ///< The longest break that is bridged.
};

/// How a photo is shown to a box model, and how its outputs become boxes.
struct BoxSettings {
  int input_px = 416;        ///< A photo's longer side is scaled to this.
  int photo_px = 416;        ///< The longer side of a typical training photo. Larger photos are cut into such tiles.
  std::vector<int> strides;  ///< Of the levels, finest first.
  std::vector<cv::Size2f> anchors;  ///< In the input's pixels; as many for each level, in the levels' order.
  float confidence = 0.25F;         ///< The least that is reported.
  Overlap nms = Overlap::kIou;
  float nms_overlap = 0.45F;

  [[nodiscard]] int anchors_per_level() const { return static_cast<int>(anchors.size() / strides.size()); }
};

using ModelMetadata = std::map<std::string, std::string>;

/// What a model file or a checkpoint says of itself, in its metadata.
struct ModelInfo {
  static constexpr int kFormatVersion = 1;

  std::string architecture;
  std::string precision;  ///< "int8", "f16" or "f32".
  Head head = Head::kDense;
  std::vector<std::string> classes = {"crack"};
  int cell = 1;  ///< The side of the pixels that one position of a dense output covers.
  int stride = 1;
  int tile_margin = 0;
  Thresholds thresholds;
  BoxSettings boxes;
  std::string credit;  ///< Whose data it was trained on.

  [[nodiscard]] ModelMetadata to_metadata() const;
  /// Throws for what is no Hairline model or has a newer format. `origin` names the file.
  static ModelInfo from_metadata(ModelMetadata metadata, const std::string& origin);
};

struct Model {
  std::string name;
  std::string fingerprint;  ///< Of the file.
  ModelInfo info;
  std::shared_ptr<const Engine> engine;
  std::shared_ptr<const Model> tracer;  ///< For a box model: the dense one that finds the centreline inside its boxes.
};

/// Opens the bytes of a model file. Throws for a file that is no Hairline model or has a newer format.
Model open_model(std::string_view onnx, const std::string& name, Device device = {});

}  // namespace hairline
